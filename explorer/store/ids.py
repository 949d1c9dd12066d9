"""Ids and aliases. One that has been printed keeps leading to its paper."""

from base64 import b32encode
from collections.abc import Iterable, Iterator
from itertools import count

from explorer.store import keys
from explorer.store.database import Database, integer
from explorer.store.identity.fingerprint import Fingerprint


def free_name(db: Database, new: Fingerprint, paper: int | None = None) -> str:
    """The record's own id if no other paper has it; otherwise a stable one made from its text."""
    return next(name for name in _candidates(new) if paper_named(db, name) in (None, paper))


def paper_named(db: Database, name: str) -> int | None:
    """Live or not."""
    return integer(db, "SELECT paper FROM names WHERE name = ?", name) or None


def id_of(db: Database, paper: int) -> str:
    return str(db.execute("SELECT id FROM papers WHERE number = ?", [paper]).fetchone()[0])


def add_names(db: Database, origin: int, paper: int, names: Iterable[str]) -> None:
    """Let these names lead to the paper, except those that are taken."""
    query = "INSERT OR IGNORE INTO names VALUES (?, ?, ?)"
    db.executemany(query, [(name, origin, paper) for name in names if name])


def offer_id(db: Database, paper: int, name: str) -> None:
    """A made-up id yields to a name of the paper that a source gave, and stays as an alias."""
    if paper_named(db, name) == paper:
        query = "UPDATE papers SET id = ?, id_is_given = true WHERE number = ? AND NOT id_is_given"
        db.execute(query, [name, paper])


def reclaim_id(db: Database, paper: int, origin: int, record: Fingerprint) -> None:
    """After a split, the id that a paper had may have gone with another part."""
    query = "SELECT id, made_up_id FROM papers WHERE number = ?"
    [(name, made_up)] = db.execute(query, [paper])
    if paper_named(db, name) != paper:
        is_back = paper_named(db, made_up) == paper
        name = made_up if is_back else free_name(db, record, paper)
        add_names(db, origin, paper, [name])
        is_given = not is_back and bool(record.record.id)
        query = "UPDATE papers SET id = ?, id_is_given = ?, made_up_id = ? WHERE number = ?"
        db.execute(query, [name, is_given, None if is_given else name, paper])
    add_names(db, origin, paper, [record.record.id])
    offer_id(db, paper, record.record.id)


def _candidates(new: Fingerprint) -> Iterator[str]:
    given = new.record.id
    if given:
        yield given
    for salt in count(-1):
        # The text comes first, so that a paper gets the same id in any library.
        parts = [new.plain_title, new.plain_abstract] if salt < 0 else [str(new.content), str(salt)]
        code = b32encode(keys.digest(*parts)).decode().lower()
        yield f"{given}-{code[:4]}" if given else code[:7]
