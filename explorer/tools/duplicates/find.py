"""`duplicates`: the groups of papers that are one. It reads the store alone, and no vectors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from typing import Any

from explorer.errors import ExplorerError
from explorer.paper import Paper
from explorer.store import revisions
from explorer.store.database import Database
from explorer.store.filters import rows_passing
from explorer.store.identity import rules
from explorer.store.identity.comparison import Comparison, Entry
from explorer.store.papers import IN_LIST, as_list, decode_record, papers_at
from explorer.text.wording import EMPTY_LIBRARY, counted
from explorer.tools.duplicates.candidates import candidate_pairs
from explorer.tools.duplicates.grouping import Cluster, Link, clusters
from explorer_index.progress import OnProgress, Progress

_MOST_PAPERS = 200_000  # all are held in memory
_MOST_REASONS = 3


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
    entries = list(_entries(db, passing.rows, count, progress))
    links = list(_links(entries, progress)) if entries else []

    splits = _splits(db)
    entries_at = defaultdict(list)
    for entry in entries:
        entries_at[entry.row].append(entry)

    @cache
    def are_distinct(first: int, second: int) -> bool:
        pairs = (Comparison(*pair) for pair in product(entries_at[first], entries_at[second]))
        return any(map(rules.contradict, pairs))

    notes = passing.notes
    if apart := {frozenset(link[:2]) for link in links if splits[link.first] & splits[link.second]}:
        notes.append(f"Left out {counted(len(apart), 'pair')} that --split has set apart.")
    found = clusters(links, splits, are_distinct)
    return Duplicates(_groups(db, found, list(entries_at)), notes)


def _entries(
    db: Database, rows: set[int] | None, total: int, progress: OnProgress
) -> Iterator[Entry]:
    """Records rather than papers, since a merged paper mixes the fields of its records."""
    condition, given = ("true", []) if rows is None else (f"row {IN_LIST}", [as_list(rows)])
    query = f"""SELECT row, data, abstract FROM rows CROSS JOIN records USING (paper)
        LEFT JOIN fetched_abstracts USING (paper) WHERE {condition} ORDER BY source, number"""
    found = db.execute(query, given)
    for done, (row, data, fetched) in enumerate(found, 1):
        if done % 2000 == 0:
            progress(Progress("Reading papers", min(done, total), total))
        record = decode_record(data)
        if fetched and not record.abstract:
            record = replace(record, abstract=fetched)
        yield Entry(row, record)


def _links(entries: list[Entry], progress: OnProgress) -> Iterator[Link]:
    pairs = candidate_pairs(entries, progress)
    for done, (first, second) in enumerate(pairs, 1):
        if done % 1000 == 0:
            progress(Progress("Comparing pairs", done, len(pairs)))
        if match := rules.match(Comparison(entries[first], entries[second])):
            yield Link(entries[first].row, entries[second].row, match)


def _splits(db: Database) -> defaultdict[int, set[int]]:
    """For each row, the splits that its records came out of."""
    query = """SELECT row, split FROM splits CROSS JOIN records ON number = record
        CROSS JOIN rows USING (paper)"""
    found = defaultdict(set)
    for row, split in db.execute(query):
        found[row].add(split)
    return found


def _groups(db: Database, found: list[Cluster], rows_as_added: list[int]) -> list[Group]:
    place = {row: position for position, row in enumerate(rows_as_added)}
    papers = papers_at(db, (row for cluster in found for row in cluster.rows))
    query = f"""SELECT row FROM rows CROSS JOIN papers ON number = paper
        WHERE row {IN_LIST} AND NOT id_is_given"""
    made_up = {row for (row,) in db.execute(query, [as_list(papers)])}
    groups = []
    for cluster in sorted(found, key=lambda cluster: min(place[row] for row in cluster.rows)):
        rows = sorted(cluster.rows, key=lambda row: (row in made_up, place[row]))
        reason = "; ".join(list(dict.fromkeys(cluster.reasons))[:_MOST_REASONS])
        groups.append(Group([papers[row] for row in rows], reason))
    return groups
