"""What each record of a merged paper was by itself, kept so that a merge can be undone."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from explorer.paper import Paper
from explorer.store.database import Database
from explorer.store.papers import decode_record


class Origin(NamedTuple):
    record: int
    paper: int | None  # None if it joined a paper as it came in
    id: str
    id_is_given: bool
    added: str
    fetched_abstract: str | None


def note_paper(db: Database, paper: int) -> None:
    """Before a merge: a record that has no origin yet was this paper, and had its names."""
    db.execute(
        """INSERT OR IGNORE INTO origins
        SELECT records.number, paper, id, id_is_given, added, abstract
        FROM records JOIN papers ON papers.number = paper LEFT JOIN fetched_abstracts USING (paper)
        WHERE paper = ?""",
        [paper],
    )
    db.execute(
        """INSERT OR IGNORE INTO name_origins
        SELECT name, (SELECT min(number) FROM records WHERE paper = :paper)
        FROM names WHERE paper = :paper""",
        {"paper": paper},
    )


def note_newcomer(db: Database, record: int, name: str, is_given: bool) -> None:
    origin = Origin(record, None, name, is_given, date.today().isoformat(), None)
    db.execute("INSERT INTO origins VALUES (?, ?, ?, ?, ?, ?)", origin)


def note_names(db: Database, record: int, paper: int, names: Iterable[str]) -> None:
    """The record brought these names, unless they were here before it or are another paper's."""
    query = (
        "INSERT OR IGNORE INTO name_origins SELECT name, ? FROM names WHERE (name, paper) = (?, ?)"
    )
    db.executemany(query, [(record, name, paper) for name in names])


def origins_of(db: Database, paper: int) -> list[tuple[Origin, Paper]]:
    """Each record's origin, with the record, in the order in which they were stored."""
    query = """SELECT origins.*, data FROM origins JOIN records ON number = record
        WHERE records.paper = ? ORDER BY number"""
    return [(Origin(*origin), decode_record(data)) for *origin, data in db.execute(query, [paper])]


def return_names(db: Database, record: int, paper: int) -> None:
    """Let the names that a record brought lead to the paper that it now belongs to."""
    query = """UPDATE names SET paper = ?
        WHERE name IN (SELECT name FROM name_origins WHERE record = ?)"""
    db.execute(query, [paper, record])


def forget(db: Database, record: int) -> None:
    """The record is a paper again."""
    for table in ("origins", "name_origins", "merges"):
        db.execute(f"DELETE FROM {table} WHERE record = ?", [record])
