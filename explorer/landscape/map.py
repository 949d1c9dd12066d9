"""`map`: the papers as points on a plane, with their topics and the names to write there."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from explorer.landscape.labels import Label, finer_labels, narrowed, topic_labels
from explorer.landscape.layout_file import Layout, read_layout, write_layout
from explorer.landscape.partition import (
    NOT_SAVED,
    Partition,
    new_partition,
    save_if_first,
    saved_partition,
)
from explorer.landscape.survey import Survey
from explorer.landscape.topics import Topics, describe
from explorer.snapshot import Reader
from explorer.store.filters import rows_passing
from explorer_index.arrays import Rows

__all__ = ["FEW_POINTS", "Label", "Map", "Point", "paper_map"]

FEW_POINTS = 30  # a picture of so few has room to name each paper
# Placing shows no new subject as a cluster of its own, so after this much change all is redrawn.
_MOST_CHANGED_SHARE = 0.2
_FEW_CHANGES = 5
_NOT_KEPT = "The layout could not be kept in the library's cache, so it is worked out each time."


@dataclass(frozen=True)
class Point:
    id: str
    x: float
    y: float
    topic: int


@dataclass(frozen=True)
class Map:
    points: list[Point] = field(default_factory=list)
    topics: Topics = field(default_factory=Topics)
    labels: list[Label] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_dicts(self) -> list[dict[str, Any]]:
        """One dict a point, ready for a data frame."""
        return [dict(vars(point)) for point in self.points]

    def to_dict(self) -> dict[str, Any]:
        return {
            "points": self.to_dicts(),
            "topics": [{"id": t.id, "name": t.name, "size": t.size} for t in self.topics],
            "labels": [asdict(label) for label in self.labels],
            "notes": self.notes,
        }


def paper_map(reader: Reader, where: Sequence[str]) -> Map:
    """A filter picks points from the whole library's layout, so that its maps can be compared."""
    with reader.snapshot() as snapshot:
        passing = rows_passing(snapshot.db, where)
        whole = Survey(snapshot)
        part = whole if passing.rows is None else Survey(snapshot, passing.rows)
        notes = passing.notes + part.notes()
        if not len(part):
            return Map(notes=notes)
        partition = saved_partition(whole)
        is_saved = partition is not None
        if partition is None:
            partition = new_partition(whole)
            if not (is_saved := save_if_first(whole, partition)):
                notes.append(NOT_SAVED)
        layout = _current_layout(whole, partition, notes)
        shown = np.flatnonzero(np.isin(whole.rows, part.rows))
        finer = narrowed(layout.labels, partition.topic_at, layout.points, shown)
        partition, points = (
            replace(partition, topic_at=partition.topic_at[shown]),
            layout.points[shown],
        )
        xs, ys = points.astype(float).round(5).T.tolist()
        return Map(
            list(map(Point, part.ids, xs, ys, partition.topic_at.tolist())),
            describe(part, partition, [], is_saved=is_saved, whole=len(part) <= FEW_POINTS),
            [*topic_labels(partition, points), *finer],
            notes,
        )


def _current_layout(survey: Survey, partition: Partition, notes: list[str]) -> Layout:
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


def _updated(before: Layout | None, survey: Survey, keys: Rows) -> Layout:
    from explorer.landscape.layout import lay_out, place

    if before is not None:
        _, known, source = np.intersect1d(keys, before.keys, return_indices=True)
        changes = before.changes + max(len(keys), len(before.keys)) - len(known)
        if changes <= max(_MOST_CHANGED_SHARE * len(keys), min(_FEW_CHANGES, len(known) // 2)):
            points = np.empty((len(keys), 2), dtype=np.float32)
            points[known] = before.points[source]
            if len(new := np.setdiff1d(np.arange(len(keys)), known)):
                points[new] = place(survey.vectors[new], survey.vectors[known], points[known])
            return replace(before, keys=keys, points=points, changes=changes)
    return Layout(keys, lay_out(survey.features, survey.snapshot.progress))


def _keys(survey: Survey) -> Rows:
    """A paper keeps its place while it keeps its text, whatever else about it changes."""
    found = survey.snapshot.db.execute("SELECT row, paper, text_digest FROM rows")
    keys = {row: paper ^ int.from_bytes(digest[:7]) for row, paper, digest in found}
    return np.array([keys[row] for row in survey.rows.tolist()], dtype=np.int64)


def _digest(partition: Partition) -> str:
    return hashlib.sha256(ascii(partition.names).encode()).hexdigest()
