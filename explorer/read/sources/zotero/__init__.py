"""The user's Zotero library, read without ever writing to it."""

from collections.abc import Iterator

from explorer.errors import SourceError
from explorer.read.record import Entry
from explorer.read.sources.source import Source
from explorer.read.sources.zotero import api, database
from explorer.read.sources.zotero.items import to_entries
from explorer_index.progress import OnProgress, Progress


def read_zotero(source: Source, progress: OnProgress) -> Iterator[Entry]:
    """Ask Zotero itself; if it is closed, or its API is off, read a copy of its database."""
    group = source.location.partition(":")[2] or None
    progress(Progress("Reading Zotero"))
    try:
        contents = api.read_contents(group, progress)
    except SourceError as api_failure:
        try:
            contents = database.read_contents(group)
        except SourceError as error:
            raise SourceError(f"{error} {api.advise(api_failure)}") from error
    yield from to_entries(contents)
