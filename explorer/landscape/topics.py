"""`topics`: the library's subjects, with their sizes, typical papers and trends."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from explorer.arguments import checked_limit
from explorer.errors import UsageError
from explorer.ingest.writer import open_writer
from explorer.landscape.partition import (
    NOT_SAVED,
    Partition,
    new_partition,
    save_if_first,
    saved_partition,
)
from explorer.landscape.survey import Survey
from explorer.landscape.trends import Periods, Trend
from explorer.snapshot import Reader
from explorer.store import topics as stored
from explorer.store.filters import rows_passing
from explorer.store.papers import papers_at
from explorer.text.wording import counted

_TYPICAL = 3
_WHOLE_UP_TO = 12


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    size: int
    papers: list[str]  # ids, the most typical first
    trend: Trend | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Topics(list[Topic]):
    """Topics, by id. `labels` says what each topic's leading papers are called."""

    def __init__(self, found: Iterable[Topic] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(found)
        self.notes = list(notes)
        self.labels: dict[str, str] = {}
        self.saved = False  # whether these are the topics that `where`, exports and the map know

    def to_dicts(self) -> list[dict[str, Any]]:
        return [topic.to_dict() for topic in self]

    def to_dict(self) -> dict[str, Any]:
        return {"topics": self.to_dicts(), "saved": self.saved, "notes": self.notes}


def topics(
    reader: Reader, limit: int | None, size: int | None, where: Sequence[str], save: bool
) -> Topics:
    if limit is not None and size is not None:
        raise UsageError("-n and --size each decide how many topics there are. Give one of them.")
    limit, size = (None if number is None else checked_limit(number) for number in (limit, size))
    with reader.snapshot() as snapshot:
        passing = rows_passing(snapshot.db, where)
        survey = Survey(snapshot, passing.rows)
        notes = passing.notes + survey.notes()
        if not len(survey):
            return Topics(notes=notes)
        saved = None if where else saved_partition(survey)
        if saved and not (limit or size or save):
            if (then := stored.papers_when_saved(snapshot.db)) and snapshot.size > 2 * then:
                notes.append(
                    f"These topics were made when the library had {counted(then, 'paper')}. "
                    "To make them afresh, run: paper-explorer topics --save"
                )
            return describe(survey, saved, notes, is_saved=True)
        partition = new_partition(survey, limit, size)
        if limit and (made := len(partition.names)) < limit:
            notes.append(f"These papers make only {counted(made, 'topic')}.")
        if save:
            with open_writer(reader.folder, reader.encoders, reader.progress) as writer:
                stored.replace(writer.db, partition.names, partition.by_row(survey))
            is_saved = True
            rest = " The papers that do not pass the filter joined their nearest." if where else ""
            notes.append(f"Saved as the library's topics.{rest}")
        elif saved or where or size:
            is_saved = saved is not None and saved.is_same_as(partition)
            if not is_saved:
                notes.append("Not saved: to use these topics in --where and the map, add --save.")
        else:
            is_saved = save_if_first(survey, partition)
            notes.append(
                "Saved as the library's topics; --save replaces them." if is_saved else NOT_SAVED
            )
        return describe(survey, partition, notes, is_saved=is_saved, whole=size is not None)


def describe(
    survey: Survey, partition: Partition, notes: list[str], *, is_saved: bool, whole: bool = False
) -> Topics:
    """With `whole`, every paper gets its label, as a programme needs."""
    found, periods, leading = Topics(notes=notes), Periods(survey), []
    for topic, name in partition.names.items():
        if not len(members := partition.members(topic)):
            continue
        vectors = survey.vectors[members]
        members = members[np.argsort(-(vectors @ vectors.mean(axis=0)), kind="stable")]
        ids = [survey.ids[member] for member in members]
        found.append(Topic(topic, name, len(ids), ids, periods.trend(members)))
        leading.append(members if whole or len(members) <= _WHOLE_UP_TO else members[:_TYPICAL])
    papers = papers_at(survey.snapshot.db, survey.rows[np.concatenate(leading)])
    found.labels = {paper.id: paper.label for paper in papers.values()}
    found.saved = is_saved
    return found
