"""The user's Zotero library, read without ever writing to it.

The API and the database must give equal records, or each `sync` would update every paper
according to whether Zotero happens to be open. So both are brought to the API's shape first.
"""

from collections.abc import Iterator

from explorer.errors import SourceError
from explorer.read import formats
from explorer.read.record import Broken, Entry, Record
from explorer.read.sources.http import Client, RefusedError
from explorer.read.sources.services import ZOTERO
from explorer.read.sources.source import Source
from explorer.read.sources.zotero_database import Collections, Contents, Item, read_database
from explorer_index.progress import OnProgress, Progress

PAGE_SIZE = 500
_NOT_PAPERS = ("attachment", "note", "annotation")
_TITLES = ("title", "caseName", "nameOfAct", "subject")  # by the type of item
# These change without the paper changing, or are spelled differently in the database.
_BOOKKEEPING = {"version", "dateAdded", "dateModified", "accessDate", "relations", "inPublications"}
_TURN_ON_API = (
    "Or, in Zotero's Settings > Advanced, turn on "
    '"Allow other applications on this computer to communicate with Zotero".'
)


def read_zotero(source: Source, progress: OnProgress) -> Iterator[Entry]:
    """Ask Zotero itself; if it is closed, or its API is off, read a copy of its database."""
    group = source.location.partition(":")[2] or None
    progress(Progress("Reading Zotero"))
    try:
        items, collections = _ask_api(group, progress)
    except SourceError as api_failure:
        try:
            items, collections = read_database(group)
        except SourceError as error:
            is_off = isinstance(api_failure, RefusedError) and api_failure.status == 403
            closed = f"Or start Zotero, which did not answer either: {api_failure}"
            raise SourceError(f"{error} {_TURN_ON_API if is_off else closed}") from error
    # In the order in which the user added them.
    for item in sorted(items, key=lambda item: (item.get("dateAdded", ""), item["key"])):
        if item.get("itemType") not in _NOT_PAPERS and not item.get("deleted"):
            yield _to_entry(item, collections)


def _ask_api(group: str | None, progress: OnProgress) -> Contents:
    """The personal library, or a group's. Raises unless all of it came."""
    library = f"/api/groups/{group}" if group else "/api/users/0"
    with Client(ZOTERO, progress) as client:
        collections = _fetch_all(client, f"{library}/collections", progress)
        items = _fetch_all(client, f"{library}/items/top", progress)
    return (
        [
            {**item["data"], "key": key, "parsedDate": (item.get("meta") or {}).get("parsedDate")}
            for key, item in items.items()
        ],
        {
            key: (data.get("name", key), data.get("parentCollection") or None)
            for key, collection in collections.items()
            if not (data := collection["data"]).get("deleted")
        },
    )


def _fetch_all(client: Client, path: str, progress: OnProgress) -> dict[str, Item]:
    found: dict[str, Item] = {}
    totals: set[int | None] = set()
    while True:
        before = len(found)
        page = client.fetch_json(path, list, {"start": before, "limit": PAGE_SIZE})
        found |= {each["key"]: each for each in page if _is_object(each)}
        promised = client.reply_headers.get("total-results", "")
        total = int(promised) if promised.isdecimal() else None
        progress(Progress("Reading Zotero", len(found), total))
        totals.add(total)
        if len(totals) > 1:  # the pages have shifted, and may have skipped an item
            raise SourceError("Zotero's library changed while it was being read. Try again.")
        if len(found) == total or (total is None and not page):
            return found
        if len(found) == before:
            raise SourceError(f"Zotero's reply is short: it stops after {len(found):,} items.")


def _is_object(value: object) -> bool:
    return isinstance(value, dict) and "key" in value and isinstance(value.get("data"), dict)


def _to_entry(item: Item, collections: Collections) -> Entry:
    data = {name: item[name] for name in sorted(item) if item[name] and name not in _BOOKKEEPING}
    tags = {tag["tag"] for tag in data.pop("tags", [])}
    folders = {name for key in data.pop("collections", []) for name in _lineage(key, collections)}
    year = str(data.pop("parsedDate", ""))[:4]
    if title := next((name for name in _TITLES if name in data), None):
        data["title"] = data.pop(title)
    elif "abstractNote" not in data:
        return Broken(f"Item {item['key']} has no title. Give it one in Zotero.", harmless=True)
    values = formats.standardise(data) | {"id": item["key"]}
    if year.isdecimal() and int(year):
        values["year"] = int(year)
    lists = {"collections": sorted(folders), "tags": sorted(tags)}
    return Record(values | {name: names for name, names in lists.items() if names})


def _lineage(key: str | None, collections: Collections) -> Iterator[str]:
    """A collection's name and those above it, so that a filter finds papers filed deeper."""
    visited: set[str] = set()
    while key is not None and key in collections and key not in visited:
        visited.add(key)
        name, key = collections[key]
        yield name
