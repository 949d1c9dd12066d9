"""Keeps the cached layout in step with the library, moving no more papers than it must."""

import hashlib
from dataclasses import replace

import numpy as np

from explorer.store.papers import text_versions
from explorer.tools.landscape.labels import finer_labels
from explorer.tools.landscape.layout_file import Layout, read_layout, write_layout
from explorer.tools.landscape.partition import Partition
from explorer.tools.landscape.survey import Survey
from explorer_index.arrays import Floats, Rows

# Placing shows no new subject as a cluster of its own, so after this much change all is redrawn.
_MOST_CHANGED_SHARE = 0.2
_FEW_CHANGES = 5
_NOT_KEPT = "The layout could not be kept in the library's cache, so it is worked out each time."


def current_layout(survey: Survey, partition: Partition, notes: list[str]) -> Layout:
    """The cached layout, brought up to the survey and put in its order."""
    folder, space = survey.snapshot.folder, survey.snapshot.space
    assert space is not None
    layout = cached = read_layout(folder, space.token)
    keys = _keys(survey)
    if layout is None or not np.array_equal(layout.keys, keys):
        layout = _updated(layout, survey, keys)
    if layout.labelled_for != (digest := _digest(partition)):
        labels = tuple(finer_labels(survey, partition, layout.points))
        layout = replace(layout, labels=labels, labelled_for=digest)
    if layout is not cached and not write_layout(folder, space.token, layout):
        notes.append(_NOT_KEPT)
    return layout


def points_of_part(part: Survey, whole: Survey, laid_out: Floats) -> Floats:
    """Papers outside the whole library's sample are placed among those in it."""
    _, known, source = np.intersect1d(part.rows, whole.rows, return_indices=True)
    points = np.empty((len(part), 2), dtype=np.float32)
    points[known] = laid_out[source]
    if len(new := np.setdiff1d(np.arange(len(part)), known)):
        from explorer.tools.landscape.layout import place

        points[new] = place(part.vectors[new], whole.vectors, laid_out, part.snapshot.progress)
    return points


def _updated(before: Layout | None, survey: Survey, keys: Rows) -> Layout:
    from explorer.tools.landscape.layout import lay_out, place

    progress = survey.snapshot.progress
    if before is not None:
        _, known, source = np.intersect1d(keys, before.keys, return_indices=True)
        changes = before.changes + max(len(keys), len(before.keys)) - len(known)
        if changes <= max(_MOST_CHANGED_SHARE * len(keys), min(_FEW_CHANGES, len(known) // 2)):
            points = np.empty((len(keys), 2), dtype=np.float32)
            points[known] = before.points[source]
            if len(new := np.setdiff1d(np.arange(len(keys)), known)):
                vectors = survey.vectors
                points[new] = place(vectors[new], vectors[known], points[known], progress)
            return replace(before, keys=keys, points=points, changes=changes)
    return Layout(keys, lay_out(survey.features, progress))


def _keys(survey: Survey) -> Rows:
    """A paper keeps its place while it keeps its text, whatever else about it changes."""
    keys = text_versions(survey.snapshot.db, survey.rows)
    return np.array([keys[row] for row in survey.rows.tolist()], dtype=np.int64)


def _digest(partition: Partition) -> str:
    return hashlib.sha256(ascii(partition.names).encode()).hexdigest()
