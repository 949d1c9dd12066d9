"""`duplicates`: the groups of papers that are one. It reads the store alone, and no vectors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product, starmap
from typing import Any

from explorer.errors import ExplorerError
from explorer.paper import Paper
from explorer.store import merging, revisions
from explorer.store.database import Database
from explorer.store.filters import parse_condition, rows_passing
from explorer.store.identity.comparison import Comparison
from explorer.store.identity.fingerprint import Fingerprint
from explorer.store.identity.likeness import Match, Strength, contradict, match
from explorer.store.papers import papers_at, records_at, rows_with_made_up_ids
from explorer.text.wording import EMPTY_LIBRARY, counted
from explorer.tools.duplicates.candidates import candidate_pairs
from explorer.tools.duplicates.grouping import Cluster, Link, clusters
from explorer_index.progress import OnProgress, Progress

_MOST_PAPERS = 200_000  # all are held in memory
_MOST_REASONS = 3
_ONCE_MERGED = Match(Strength.PLACE, "merged before, and then split")


@dataclass(frozen=True)
class Group:
    """Papers that are one. The first is the one whose id a merge keeps."""

    papers: list[Paper]
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return {"papers": [paper.id for paper in self.papers], "reason": self.reason}


@dataclass(frozen=True)
class Duplicates:
    """The groups that were found or merged; after a split, the one group of its parts."""

    groups: list[Group]
    notes: list[str] = field(default_factory=list)

    def to_dicts(self) -> list[dict[str, Any]]:
        return [group.to_dict() for group in self.groups]

    def to_dict(self) -> dict[str, Any]:
        return {"groups": self.to_dicts(), "notes": self.notes}


def find_duplicates(db: Database, where: Sequence[str], progress: OnProgress) -> Duplicates:
    """Among the papers that pass `where`, in the order added."""
    total = revisions.current(db).papers
    if not total:
        return Duplicates([], [EMPTY_LIBRARY])
    passing = rows_passing(db, where)
    if (count := total if passing.rows is None else len(passing.rows)) > _MOST_PAPERS:
        raise ExplorerError(
            f"duplicates can compare {_MOST_PAPERS:,} papers, and there are {count:,}. Take a part "
            "at a time, with years that overlap: --where year=2020..2023"
        )
    rows, records = _records(db, passing.rows, count, progress)
    links = list(_links(rows, records, progress)) if records else []
    records_at_row = defaultdict(list)
    for row, record in zip(rows, records, strict=True):
        records_at_row[row].append(record)

    splits, rejoined, in_order = merging.splits_by_row(db), set(), list(records_at_row)
    if _names_each_paper(where):  # which is how a split is undone
        rejoined = {
            (a, b) for a, b in combinations(sorted(records_at_row), 2) if splits[a] & splits[b]
        }
        links += [Link(*pair, _ONCE_MERGED) for pair in sorted(rejoined)]
        splits.clear()
        in_order = [row for text in where for row in rows_passing(db, [text]).rows or ()]

    @cache
    def are_distinct(first: int, second: int) -> bool:
        pairs = starmap(Comparison, product(records_at_row[first], records_at_row[second]))
        return rejoined.isdisjoint([(first, second), (second, first)]) and any(
            map(contradict, pairs)
        )

    notes = passing.notes
    if apart := {frozenset(link[:2]) for link in links if splits[link.first] & splits[link.second]}:
        notes.append(
            f"Left out {counted(len(apart), 'pair')} that --split has set apart. To merge such "
            "papers again, name each: --where id=A --where id=B"
        )
    found = clusters(links, splits, are_distinct)
    return Duplicates(_groups(db, found, in_order), notes)


def _names_each_paper(where: Sequence[str]) -> bool:
    conditions = [parse_condition(text) for text in where]
    return len(conditions) > 1 and all(each.is_one_id for each in conditions)


def _records(
    db: Database, among: set[int] | None, total: int, progress: OnProgress
) -> tuple[list[int], list[Fingerprint]]:
    """Records rather than papers, since a merged paper mixes the fields of its records."""
    rows, records = [], []
    for done, (row, record) in enumerate(records_at(db, among), 1):
        if done % 2000 == 0:
            progress(Progress("Reading papers", min(done, total), total))
        rows.append(row)
        records.append(Fingerprint(record))
    return rows, records


def _links(rows: list[int], records: list[Fingerprint], progress: OnProgress) -> Iterator[Link]:
    pairs = [(a, b) for a, b in candidate_pairs(records, progress) if rows[a] != rows[b]]
    for done, (first, second) in enumerate(pairs, 1):
        if done % 1000 == 0:
            progress(Progress("Comparing pairs", done, len(pairs)))
        if found := match(Comparison(records[first], records[second])):
            yield Link(rows[first], rows[second], found)


def _groups(db: Database, found: list[Cluster], in_order: list[int]) -> list[Group]:
    place = {row: position for position, row in enumerate(in_order)}
    papers = papers_at(db, (row for cluster in found for row in cluster.rows))
    made_up = rows_with_made_up_ids(db, papers)
    groups = []
    for cluster in sorted(found, key=lambda cluster: min(place[row] for row in cluster.rows)):
        rows = sorted(cluster.rows, key=lambda row: (row in made_up, place[row]))
        reason = "; ".join(list(dict.fromkeys(cluster.reasons))[:_MOST_REASONS])
        groups.append(Group([papers[row] for row in rows], reason))
    return groups
