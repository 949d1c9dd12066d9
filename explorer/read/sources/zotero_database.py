"""Zotero's database, read from a private copy.

A running Zotero locks the file, and opening it as immutable would miss what is still in its
write-ahead log. A copy of both has neither problem, and leaves the original untouched.
"""

import os
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import stamina

from explorer.errors import SourceError
from explorer.read.sources.files import explaining_failures

Item = dict[str, Any]  # its `data` as the API gives it, with its `parsedDate`
Collections = dict[str, tuple[str, str | None]]  # by key: the name, and the parent's key
Contents = tuple[list[Item], Collections]

FOLDER_SETTING = "PAPER_EXPLORER_ZOTERO_DIR"
_FILES = ("zotero.sqlite", "zotero.sqlite-wal", "zotero.sqlite-journal")
_TORN = (sqlite3.DatabaseError, FileNotFoundError)  # how a copy made while Zotero writes fails
_PUBLICATION_DATES = ("date", "issueDate", "dateDecided", "dateEnacted")  # one per item type
# A date is stored in a sortable form and then as typed: "2006-00-00 Summer 2006".
_STORED_DATE = re.compile(r"(\d{4}-\d\d-\d\d) (.*)", re.DOTALL)

_ITEMS = """
    SELECT itemID, key, typeName, dateAdded FROM items JOIN itemTypes USING (itemTypeID)
    WHERE libraryID = ? AND itemID NOT IN (SELECT itemID FROM deletedItems)"""
_FIELDS = """
    SELECT itemID, fieldName, value
    FROM itemData JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)"""
_CREATORS = """
    SELECT itemID, creatorType, firstName, lastName, fieldMode
    FROM itemCreators JOIN creators USING (creatorID) JOIN creatorTypes USING (creatorTypeID)
    ORDER BY itemID, orderIndex"""
_TAGS = "SELECT itemID, name FROM itemTags JOIN tags USING (tagID)"
_FILING = "SELECT itemID, key FROM collectionItems JOIN collections USING (collectionID)"
_COLLECTIONS = """
    SELECT child.key, child.collectionName, parent.key FROM collections child
    LEFT JOIN collections parent ON parent.collectionID = child.parentCollectionID
    WHERE child.libraryID = ?
    AND child.collectionID NOT IN (SELECT collectionID FROM deletedCollections)"""


def read_database(group: str | None) -> Contents:
    """The personal library, or a group's. Feeds are libraries of their own, so they stay out."""
    folder = Path(os.environ.get(FOLDER_SETTING) or "~/Zotero").expanduser()
    with explaining_failures(str(folder)):
        if not (folder / _FILES[0]).is_file():
            raise SourceError(
                f"There is no Zotero database in {folder}. Set {FOLDER_SETTING} to the data "
                "directory shown in Zotero's Settings > Advanced."
            )
        try:
            return _read_copy(folder, group)
        except _TORN as error:
            raise SourceError(
                f"Cannot read {folder / _FILES[0]}: {error}. Close Zotero, or update it if it is "
                "an old version, and try again."
            ) from None


@stamina.retry(on=_TORN, attempts=3, timeout=None, wait_initial=1)
def _read_copy(folder: Path, group: str | None) -> Contents:
    with tempfile.TemporaryDirectory() as scratch:
        state = _state_of(folder)
        for name in state:
            shutil.copyfile(folder / name, Path(scratch, name))
        if _state_of(folder) != state:
            raise sqlite3.DatabaseError("it keeps changing")
        with closing(sqlite3.connect(Path(scratch, _FILES[0]))) as copy:
            if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it fails SQLite's check")
            library = _library_id(copy, group)
            rows = copy.execute(_COLLECTIONS, [library])
            return _items(copy, library), {key: (name, parent) for key, name, parent in rows}


def _state_of(folder: Path) -> dict[str, tuple[int, int]]:
    stats = {name: (folder / name).stat() for name in _FILES if (folder / name).exists()}
    return {name: (stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()}


def _library_id(database: sqlite3.Connection, group: str | None) -> int:
    groups = database.execute("SELECT groupID, libraryID, name FROM groups").fetchall()
    libraries: dict[str | None, int] = {str(number): library for number, library, _ in groups}
    libraries |= dict(database.execute("SELECT NULL, libraryID FROM libraries WHERE type = 'user'"))
    if group not in libraries:
        known = ", ".join(f"zotero:{number} ({name})" for number, _, name in groups) or "none"
        raise SourceError(f"Zotero has no such library. Its groups are: {known}.")
    return libraries[group]


def _items(database: sqlite3.Connection, library: int) -> list[Item]:
    items: dict[int, Item] = {
        number: {"key": key, "itemType": kind, "dateAdded": added}
        for number, key, kind, added in database.execute(_ITEMS, [library])
    }

    def rows_by_item(query: str) -> list[tuple[Item, list[Any]]]:
        return [(items[number], row) for number, *row in database.execute(query) if number in items]

    for item, (name, value) in rows_by_item(_FIELDS):
        item[name] = str(value)
        if "date" in name.lower() and (date := _STORED_DATE.fullmatch(item[name])):
            item[name] = date[2]
            if name in _PUBLICATION_DATES:
                item["parsedDate"] = date[1]
    for item, (role, first, last, is_one_name) in rows_by_item(_CREATORS):
        names = {"name": last} if is_one_name else {"firstName": first, "lastName": last}
        item.setdefault("creators", []).append({"creatorType": role, **names})
    for item, (tag,) in rows_by_item(_TAGS):
        item.setdefault("tags", []).append({"tag": tag})
    for item, (key,) in rows_by_item(_FILING):
        item.setdefault("collections", []).append(key)
    return list(items.values())
