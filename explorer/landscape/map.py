"""`map`: the papers as points on a plane, with their topics and the names to write there."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from explorer.landscape.labels import Label, finer_labels, narrowed, topic_labels
from explorer.landscape.layout_file import Layout, read_layout, write_layout
from explorer.landscape.partition import (
    NOT_SAVED,
    Partition,
    carried_over,
    new_partition,
    save_if_first,
    saved_partition,
)
from explorer.landscape.survey import Survey
from explorer.landscape.topics import Topics, describe
from explorer.paper import Paper
from explorer.snapshot import Reader
from explorer.store.filters import rows_passing
from explorer.store.papers import IN_LIST, as_list
from explorer_index.arrays import Floats, Rows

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
    _papers: list[Paper] = field(default_factory=list, repr=False, compare=False)  # of the points

    def to_dicts(self) -> list[dict[str, Any]]:
        """One dict a point, ready for a data frame."""
        return [dict(vars(point)) for point in self.points]

    def to_dict(self) -> dict[str, Any]:
        return {
            "points": self.to_dicts(),
            "topics": [{"id": t.id, "name": t.name, "size": t.size} for t in self.topics],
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
        if part.is_sample:
            notes.append(
                f"The map shows a fixed sample of {len(part):,} of the {part.population:,} papers. "
                "To see all of a smaller part, run: paper-explorer map --where CONDITION"
            )
        saved = saved_partition(whole)
        partition = saved or save_if_first(whole, new_partition(whole))
        if not partition.is_saved:
            notes.append(NOT_SAVED)
        layout = _current_layout(whole, partition, notes)
        points = layout.points
        if part is not whole:
            partition = (saved and saved_partition(part)) or carried_over(partition, whole, part)
            points = _points_of_part(part, whole, points)
        return _drawn(part, partition, points, layout.labels, notes)


def _drawn(
    survey: Survey, partition: Partition, points: Floats, finer: Sequence[Label], notes: list[str]
) -> Map:
    xs, ys = points.astype(float).round(5).T.tolist()
    topics = partition.topic_at.tolist()
    return Map(
        list(map(Point, survey.ids, xs, ys, topics)),
        describe(survey, partition),
        [*topic_labels(partition, points), *narrowed(finer, partition.topic_at, points)],
        notes,
        # The topics may be newer than the snapshot, or unsaved.
        [
            replace(paper, fields=paper.fields | {"topic": partition.names[topic]})
            for paper, topic in zip(survey.papers, topics, strict=True)
        ],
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


def _points_of_part(part: Survey, whole: Survey, laid_out: Floats) -> Floats:
    """Papers outside the whole library's sample are placed among those in it."""
    _, known, source = np.intersect1d(part.rows, whole.rows, return_indices=True)
    points = np.empty((len(part), 2), dtype=np.float32)
    points[known] = laid_out[source]
    if len(new := np.setdiff1d(np.arange(len(part)), known)):
        from explorer.landscape.layout import place

        points[new] = place(part.vectors[new], whole.vectors, laid_out, part.snapshot.progress)
    return points


def _keys(survey: Survey) -> Rows:
    """A paper keeps its place while it keeps its text, whatever else about it changes."""
    query = f"SELECT row, paper, text_digest FROM rows WHERE row {IN_LIST}"
    found = survey.snapshot.db.execute(query, [as_list(survey.rows)])
    keys = {row: paper ^ int.from_bytes(digest[:7]) for row, paper, digest in found}
    return np.array([keys[row] for row in survey.rows.tolist()], dtype=np.int64)


def _digest(partition: Partition) -> str:
    return hashlib.sha256(ascii(partition.names).encode()).hexdigest()
