"""`topics`: the library's subjects, with their sizes, typical papers and trends."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from explorer.errors import ExplorerError, UsageError
from explorer.index.snapshot import Reader
from explorer.store import topics as stored
from explorer.store.filters import rows_passing
from explorer.store.papers import papers_at
from explorer.text.wording import counted
from explorer.tools.landscape.partition import (
    NOT_SAVED,
    Partition,
    new_partition,
    save,
    save_if_first,
    saved_partition,
)
from explorer.tools.landscape.survey import Survey
from explorer.tools.landscape.trends import Periods, Trend

_TYPICAL = 3
_WHOLE_UP_TO = 12
_FIRST_SAVED = "Saved as the library's topics; --save replaces them."
# After ten plain hues, each is the farthest in Oklab from all before it, among the colours of
# middling lightness, which stand out from both white and near-black.
_COLOURS = """
    #2d7de1 #e6730a #1ea05a #dc3c4b #9669e1 #0fa5af #e15faf #b9a01e #965f3c #5f6e96
    #b4aae1 #a53c8c #ff919b #197350 #5ac841 #aa8291 #f587ff #41aaff #96b9a0 #878200
    #5f50d7 #5f8773 #fa9b00 #7d8ccd #00c396 #b987ff #ff5f6e #cd9b7d #008200 #b93700
    #50bed7 #9141c3 #af7d4b #82a069 #9669a5 #69690f #dc8cc8 #be4bbe #b45a73 #0069b4
""".split()  # noqa: SIM905


def colour_of(topic_id: int) -> str:
    """A colour as "#rrggbb". They repeat after 40 topics."""
    return _COLOURS[(topic_id - 1) % len(_COLOURS)]


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    size: int
    papers: list[str]  # ids, the most typical first; in a large library, those of a sample
    trend: Trend | None = None

    @property
    def colour(self) -> str:
        return colour_of(self.id)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Topics(list[Topic]):
    """Topics, by id."""

    def __init__(
        self, found: Iterable[Topic] = (), notes: Iterable[str] = (), *, saved: bool = False
    ) -> None:
        super().__init__(found)
        self.notes = list(notes)
        self.saved = saved  # whether these are the topics that `where`, exports and the map know
        self.paper_labels: Mapping[str, str] = {}  # by id, of the papers that a table names

    def to_dicts(self) -> list[dict[str, Any]]:
        return [topic.to_dict() for topic in self]

    def to_dict(self) -> dict[str, Any]:
        return {"topics": self.to_dicts(), "saved": self.saved, "notes": self.notes}


def topics(
    reader: Reader, limit: int | None, size: int | None, where: Sequence[str], is_saving: bool
) -> Topics:
    if limit is not None and size is not None:
        raise UsageError("-n and --size each decide how many topics there are. Give one of them.")
    with reader.snapshot() as snapshot:
        passing = rows_passing(snapshot.db, where)
        survey = Survey(snapshot, passing.rows)
        notes = passing.notes + survey.notes()
        if not len(survey):
            return Topics(notes=notes)
        if size and survey.is_sample:
            raise ExplorerError(
                f"--size can seat {len(survey):,} papers, and there are {survey.population:,}. "
                "Choose a part of them with --where."
            )
        saved = None if where else saved_partition(survey)
        if saved and not (limit or size or is_saving):
            return _listed(survey, saved, notes + _outgrown(survey))
        partition = new_partition(survey, limit, size)
        if limit and (made := len(partition.names)) < limit:
            notes.append(f"These papers make only {counted(made, 'topic')}.")
        if is_saving:
            partition = save(survey, partition)
            rest = " The papers that do not pass the filter joined their nearest." if where else ""
            notes.append(f"Saved as the library's topics.{rest}")
        elif saved and saved.is_same_as(partition):
            partition = saved
        elif saved or where or size:
            notes.append("Not saved: to use these topics in --where and the map, add --save.")
        else:
            partition = save_if_first(survey, partition)
            notes.append(_FIRST_SAVED if partition.is_saved else NOT_SAVED)
        return _listed(survey, partition, notes, names_all=size is not None)


def describe(survey: Survey, partition: Partition) -> Topics:
    found, periods = Topics(saved=partition.is_saved), Periods(survey)
    for topic, size in partition.sizes(survey).items():
        members = partition.members(topic)
        vectors = survey.vectors[members]
        members = members[np.argsort(-(vectors @ vectors.sum(axis=0)), kind="stable")]
        ids = [survey.ids[member] for member in members]
        found.append(Topic(topic, partition.names[topic], size, ids, periods.trend(members)))
    return found


def _listed(
    survey: Survey, partition: Partition, notes: list[str], *, names_all: bool = False
) -> Topics:
    """With `names_all`, a table names every paper, as a programme must."""
    found = describe(survey, partition)
    found.notes = notes + _sampled(survey, partition)
    row_of = dict(zip(survey.ids, survey.rows.tolist(), strict=True))
    named = [
        row_of[paper]
        for topic in found
        for paper in topic.papers[: None if names_all or topic.size <= _WHOLE_UP_TO else _TYPICAL]
    ]
    found.paper_labels = {p.id: p.label for p in papers_at(survey.snapshot.db, named).values()}
    return found


def _outgrown(survey: Survey) -> list[str]:
    if not 0 < 2 * (then := stored.papers_when_saved(survey.snapshot.db)) < survey.snapshot.size:
        return []
    return [
        f"These topics were made when the library had {counted(then, 'paper')}. "
        "To make them afresh, run: paper-explorer topics --save"
    ]


def _sampled(survey: Survey, partition: Partition) -> list[str]:
    if not survey.is_sample:
        return []
    is_counted = partition.is_saved and not survey.is_filtered
    return [
        f"The topics' papers and trends come from a fixed sample of {len(survey):,} of the "
        f"{survey.population:,} papers. "
        + ("Sizes and --where topic= count them all." if is_counted else "Sizes are estimates.")
    ]
