"""Ids and aliases. One that has been printed keeps leading to its paper."""

from base64 import b32encode
from collections.abc import Iterator
from itertools import count

from explorer.store import keys
from explorer.store.database import Database
from explorer.store.identity.fingerprint import Fingerprint


def free_name(db: Database, new: Fingerprint, paper: int | None = None) -> str:
    """The record's own id if no other paper has it; otherwise a stable one made from its text."""
    query = "SELECT 1 FROM names WHERE name = ? AND paper IS NOT ?"
    return next(
        name for name in _candidates(new) if not db.execute(query, [name, paper]).fetchone()
    )


def add_names(db: Database, paper: int, names: list[str]) -> None:
    """Let these names lead to the paper, except those that another has."""
    db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", [(n, paper) for n in names if n])


def offer_id(db: Database, paper: int, name: str) -> None:
    """A made-up id yields to one that a source gives, and stays as an alias."""
    query = "UPDATE papers SET id = ?, id_is_given = true WHERE number = ? AND NOT id_is_given"
    db.execute(query, [name, paper])


def offer_own_id(db: Database, paper: int, new: Fingerprint) -> None:
    """Offer the id that a record of the paper has now, unless another paper has it."""
    if new.record.id and free_name(db, new, paper) == new.record.id:
        add_names(db, paper, [new.record.id])
        offer_id(db, paper, new.record.id)


def set_id(db: Database, paper: int, name: str, is_given: bool) -> None:
    """Give a paper this id, even if the name leads to another."""
    query = (
        "INSERT INTO names VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET paper = excluded.paper"
    )
    db.execute(query, [name, paper])
    query = "UPDATE papers SET id = ?, id_is_given = ? WHERE number = ?"
    db.execute(query, [name, is_given, paper])


def id_of(db: Database, paper: int) -> str:
    identifier: str = db.execute("SELECT id FROM papers WHERE number = ?", [paper]).fetchone()[0]
    return identifier


def _candidates(new: Fingerprint) -> Iterator[str]:
    given = new.record.id
    if given:
        yield given
    for salt in count(-1):
        # The text comes first, so that a paper gets the same id in any library.
        parts = [new.title, new.abstract] if salt < 0 else [str(new.content), str(salt)]
        code = b32encode(keys.digest(*parts)).decode().lower()
        yield f"{given}-{code[:4]}" if given else code[:7]
