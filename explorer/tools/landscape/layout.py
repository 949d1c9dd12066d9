"""Where papers lie on the plane: t-SNE for a new layout, and neighbours for those added to one.

The layout is kept in the library's cache, so that no more papers move than must. Whatever is wrong
with the cache, it is simply made again.
"""

import hashlib
import zlib
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.index.manifest import Manifest
from explorer.store.papers import text_versions
from explorer.tools.landscape.grouping import circle_means, nearest, principal_axes, sample_of
from explorer.tools.landscape.labels import Label, finer_labels
from explorer.tools.landscape.partition import Partition
from explorer.tools.landscape.survey import Survey
from explorer_index.arrays import Floats, Rows, normalised
from explorer_index.progress import OnProgress, Progress

_TASK = "Laying out the map"
_MOST_FITTED = 20_000
_PERPLEXITY = 40
_LARGEST_CIRCLE, _CIRCLE_WEIGHT = 40, 2
_STEPS, _EARLY_STEPS = 550, 150
_STEPS_A_REPORT = 25
# From 10,000 papers, openTSNE works on a grid. Its own step of 1 takes half as long again.
_GRID_STEP = 1.5
_ANCHORS = 8
_BATCH = 4096
_VERSION = 1
_ENTRY = np.dtype([("key", "<i8"), ("point", "<f4", 2)])
# Placing shows no new subject as a cluster of its own, so after this much change all is redrawn.
_MOST_CHANGED_SHARE = 0.2
_FEW_CHANGES = 5
_NOT_KEPT = "The layout could not be kept in the library's cache, so it is worked out each time."


@dataclass(frozen=True)
class Layout:
    keys: Rows  # each stands for one paper with one text
    points: Floats
    changes: int = 0  # papers that came or went since the whole was laid out
    labels: tuple[Label, ...] = ()
    labelled_for: str = ""  # the digest of the partition that the labels divide


class Placed(NamedTuple):
    """Papers that have their points."""

    keys: Rows
    vectors: Floats
    points: Floats

    def points_for(self, keys: Rows, vectors: Floats, progress: OnProgress) -> Floats:
        """These papers keep their points, and any others are put among their neighbours."""
        _, known, source = np.intersect1d(keys, self.keys, return_indices=True)
        points = np.empty((len(keys), 2), dtype=np.float32)
        points[known] = self.points[source]
        new, found = np.setdiff1d(np.arange(len(keys)), known), []
        count = min(_ANCHORS, len(self.keys) // 10 + 1)
        for start in range(0, len(new), _BATCH):
            progress(Progress("Placing papers on the map", start, len(new)))
            found.append(nearest(vectors[new[start : start + _BATCH]], self.vectors, count)[1])
        if found:
            points[new] = _among(self.points[np.concatenate(found)], len(self.keys))
        return points


def current_layout(partition: Partition, notes: list[str]) -> Layout:
    """The cached layout, brought up to the partition's survey and put in its order."""
    survey, snapshot = partition.survey, partition.survey.snapshot
    assert snapshot.space is not None
    manifest, space = Manifest(snapshot.folder, "map"), snapshot.space.token
    layout = cached = _read_cache(manifest, space)
    # A paper keeps its place while it keeps its text, whatever else about it changes.
    key_of = text_versions(snapshot.db, survey.rows)
    keys = np.array([key_of[row] for row in survey.rows.tolist()], dtype=np.int64)
    if layout is None or not np.array_equal(layout.keys, keys):
        layout = _updated(layout, survey, keys)
    digest = hashlib.sha256(ascii(partition.names).encode()).hexdigest()
    if layout.labelled_for != digest:
        labels = tuple(finer_labels(partition, layout.points))
        layout = replace(layout, labels=labels, labelled_for=digest)
    try:
        if layout is not cached:
            _write_cache(manifest, space, layout)
    except OSError:
        notes.append(_NOT_KEPT)
    return layout


def _updated(before: Layout | None, survey: Survey, keys: Rows) -> Layout:
    progress = survey.snapshot.progress
    if before is not None:
        kept, known, source = np.intersect1d(keys, before.keys, return_indices=True)
        changes = before.changes + max(len(keys), len(before.keys)) - len(kept)
        if changes <= max(_MOST_CHANGED_SHARE * len(keys), min(_FEW_CHANGES, len(kept) // 2)):
            placed = Placed(kept, survey.vectors[known], before.points[source])
            points = placed.points_for(keys, survey.vectors, progress)
            return replace(before, keys=keys, points=points, changes=changes)
    return Layout(keys, lay_out(survey.features, progress))


def lay_out(features: Floats, progress: OnProgress) -> Floats:
    """One point a paper, centred, with the wider spread running from -1 to 1 along x."""
    progress(Progress(_TASK, 0, _STEPS))
    fitted = sample_of(len(features), _MOST_FITTED)
    points = _t_sne(_blended(features[fitted]), progress)
    points -= points.mean(axis=0)
    points = points @ principal_axes(points, 2)
    placed = Placed(fitted, features[fitted], points / (np.abs(points).max() or 1))
    return placed.points_for(np.arange(len(features)), features, progress)


def _among(anchors: Floats, papers: int) -> Floats:
    """A point for each row of neighbours' points, on a map of so many papers."""
    # The mean of neighbours in two clusters would fall in the gap: take the most central one,
    # with the likest papers counting for most.
    gaps = np.linalg.norm(anchors[:, :, None] - anchors[:, None], axis=-1)
    central = (gaps @ (1 / np.arange(1, anchors.shape[1] + 1))).argmin(axis=1)
    # A step of about the usual distance between neighbours keeps both points in sight.
    step = np.random.default_rng(papers).normal(size=(len(anchors), 2)) * 0.2 / papers**0.5
    placed: Floats = anchors[np.arange(len(anchors)), central] + step
    return placed


def _blended(features: Floats) -> Floats:
    """Each paper drawn towards its neighbours, so that one chance likeness cannot carry it off."""
    if (circle := min(_LARGEST_CIRCLE, len(features) // 50)) < 3:
        return features
    _, neighbours = nearest(features, features, circle + 1)
    return normalised(features + _CIRCLE_WEIGHT * circle_means(features, neighbours[:, 1:]))


def _t_sne(features: Floats, progress: OnProgress) -> Floats:
    from openTSNE import TSNE, affinity, nearest_neighbors

    count = len(features)
    # Two random directions do for papers too few, or too alike, to have principal axes.
    start = np.random.default_rng(0).normal(size=(count, 2)) * 1e-6
    if count < 3:
        return start.astype(np.float32)
    start += features @ principal_axes(features, 2) * 3e-4
    perplexity = min(_PERPLEXITY, max(count**0.5 * 0.7, 1.2))
    cosines, neighbours = nearest(features, features, int(3 * perplexity) + 1)
    # Among identical papers, a paper need not be its own first neighbour.
    others = np.argsort(neighbours == np.arange(count)[:, None], axis=1, kind="stable")[:, :-1]
    known = nearest_neighbors.PrecomputedNeighbors(
        np.take_along_axis(neighbours, others, 1),
        np.sqrt(np.maximum(2 - 2 * np.take_along_axis(cosines, others, 1), 0), dtype=np.float64),
    )
    reports = iter(range(_STEPS_A_REPORT, _STEPS + 1, _STEPS_A_REPORT))
    t_sne = TSNE(
        early_exaggeration_iter=_EARLY_STEPS,
        n_iter=_STEPS - _EARLY_STEPS,
        theta=0.6,
        ints_in_interval=_GRID_STEP,
        callbacks=lambda *_: progress(Progress(_TASK, next(reports), _STEPS)),
        callbacks_every_iters=_STEPS_A_REPORT,
        random_state=0,
    )
    affinities = affinity.PerplexityBasedNN(perplexity=perplexity, knn_index=known)
    return np.array(t_sne.fit(affinities=affinities, initialization=start), dtype=np.float32)


def _read_cache(manifest: Manifest, space: str) -> Layout | None:
    with suppress(OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        facts = manifest.read()
        data = (manifest.folder / Path(facts["name"]).name).read_bytes()
        if facts.items() >= _seal(space, data).items():
            entries = np.frombuffer(data, _ENTRY)
            labels = tuple(
                Label(str(text), float(x), float(y), int(level), int(size), int(topic))
                for text, x, y, level, size, topic in facts["labels"]
            )
            changes, labelled_for = int(facts["changes"]), str(facts["labelled_for"])
            return Layout(entries["key"], entries["point"], changes, labels, labelled_for)
    return None


def _write_cache(manifest: Manifest, space: str, layout: Layout) -> None:
    """No lock is needed: a lost race only costs a new layout."""
    entries, path = np.empty(len(layout.keys), _ENTRY), manifest.new_path(".points")
    entries["key"], entries["point"] = layout.keys, layout.points
    path.write_bytes(data := entries.tobytes())
    facts = {"name": path.name, "changes": layout.changes, "labelled_for": layout.labelled_for}
    facts["labels"] = [astuple(label) for label in layout.labels]
    manifest.switch([path.name], facts | _seal(space, data))


def _seal(space: str, data: bytes) -> dict[str, object]:
    return {"version": _VERSION, "space": space, "checksum": zlib.crc32(data)}
