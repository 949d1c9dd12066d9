"""The layout in a library's cache, kept in step with it while moving no more papers than it must.

Whatever is wrong with the cache, it is simply made again.
"""

import hashlib
import zlib
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np

from explorer.index.manifest import Manifest
from explorer.store.papers import text_versions
from explorer.tools.landscape.labels import Label, finer_labels
from explorer.tools.landscape.layout import Placed, lay_out
from explorer.tools.landscape.partition import Partition
from explorer.tools.landscape.survey import Survey
from explorer_index.arrays import Floats, Rows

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


def current_layout(partition: Partition, notes: list[str]) -> Layout:
    """The cached layout, brought up to the partition's survey and put in its order."""
    survey, snapshot = partition.survey, partition.survey.snapshot
    assert snapshot.space is not None
    manifest, space = Manifest(snapshot.folder, "map"), snapshot.space.token
    layout = cached = _read(manifest, space)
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
            _write(manifest, space, layout)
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


def _read(manifest: Manifest, space: str) -> Layout | None:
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


def _write(manifest: Manifest, space: str, layout: Layout) -> None:
    """No lock is needed: a lost race only costs a new layout."""
    entries, path = np.empty(len(layout.keys), _ENTRY), manifest.new_path(".points")
    entries["key"], entries["point"] = layout.keys, layout.points
    path.write_bytes(data := entries.tobytes())
    facts = {"name": path.name, "changes": layout.changes, "labelled_for": layout.labelled_for}
    facts["labels"] = [astuple(label) for label in layout.labels]
    manifest.switch([path.name], facts | _seal(space, data))


def _seal(space: str, data: bytes) -> dict[str, object]:
    return {"version": _VERSION, "space": space, "checksum": zlib.crc32(data)}
