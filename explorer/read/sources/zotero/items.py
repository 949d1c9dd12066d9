"""Zotero's items as records.

The API and the database must give equal records, or each `sync` would update every paper
according to whether Zotero happens to be open. So both are brought to the API's shape first.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.read import formats
from explorer.read.record import Broken, Entry, Record

Item = dict[str, Any]

_NOT_PAPERS = ("attachment", "note", "annotation")
_TITLES = ("title", "caseName", "nameOfAct", "subject")  # by the type of item
# These change without the paper changing, or are spelled differently in the database.
_BOOKKEEPING = {"version", "dateAdded", "dateModified", "accessDate", "relations", "inPublications"}


class Collection(NamedTuple):
    name: str
    parent: str | None  # its key


@dataclass(frozen=True)
class Contents:
    """One Zotero library: each item's `data` with its `parsedDate`, and the collections by key."""

    items: list[Item]
    collections: Mapping[str, Collection]


def to_entries(contents: Contents) -> Iterator[Entry]:
    """The papers in the order in which the user added them."""
    for item in sorted(contents.items, key=lambda item: (item.get("dateAdded", ""), item["key"])):
        if item.get("itemType") not in _NOT_PAPERS and not item.get("deleted"):
            yield _to_entry(item, contents.collections)


def _to_entry(item: Item, collections: Mapping[str, Collection]) -> Entry:
    data = {name: item[name] for name in sorted(item) if item[name] and name not in _BOOKKEEPING}
    tags = {tag["tag"] for tag in data.pop("tags", [])}
    folders = {name for key in data.pop("collections", []) for name in _lineage(key, collections)}
    year = data.pop("parsedDate", "")[:4]
    if title := next((name for name in _TITLES if name in data), None):
        data["title"] = data.pop(title)
    elif "abstractNote" not in data:
        return Broken(f"Item {item['key']} has no title. Give it one in Zotero.", harmless=True)
    values = formats.standardise(data) | {"id": item["key"]}
    if year.isdecimal() and int(year):
        values["year"] = int(year)
    lists = {"collections": sorted(folders), "tags": sorted(tags)}
    return Record(values | {name: names for name, names in lists.items() if names})


def _lineage(key: str | None, collections: Mapping[str, Collection]) -> Iterator[str]:
    """A collection's name and those above it, so that a filter finds papers filed deeper."""
    visited: set[str] = set()
    while key is not None and key in collections and key not in visited:
        visited.add(key)
        name, key = collections[key]
        yield name
