"""The local API of a running Zotero."""

from typing import Any

from explorer.errors import SourceError
from explorer.read.sources.http import Client, RefusedError
from explorer.read.sources.services import ZOTERO
from explorer.read.sources.zotero.items import Collection, Contents
from explorer_index.progress import OnProgress, Progress

PAGE_SIZE = 500


def read_contents(group: str | None, progress: OnProgress) -> Contents:
    """The personal library, or a group's. Raises unless all of it came."""
    library = f"/api/groups/{group}" if group else "/api/users/0"
    with Client(ZOTERO, progress) as client:
        collections = _fetch_all(client, f"{library}/collections", progress)
        items = _fetch_all(client, f"{library}/items/top", progress)
    return Contents(
        [
            {**item["data"], "key": key, "parsedDate": _parsed_date(item)}
            for key, item in items.items()
        ],
        {
            key: Collection(data.get("name", key), data.get("parentCollection") or None)
            for key, collection in collections.items()
            if not (data := collection["data"]).get("deleted")
        },
    )


def advise(failure: SourceError) -> str:
    """What the user can do to make the API answer."""
    if isinstance(failure, RefusedError) and failure.status == 403:
        return (
            "Or, in Zotero's Settings > Advanced, turn on "
            '"Allow other applications on this computer to communicate with Zotero".'
        )
    return f"Or start Zotero, which did not answer either: {failure}"


def _fetch_all(client: Client, path: str, progress: OnProgress) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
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


def _parsed_date(item: dict[str, Any]) -> str:
    return str((item.get("meta") or {}).get("parsedDate", ""))
