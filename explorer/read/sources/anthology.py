"""The ACL Anthology, which keeps one XML file for each venue and year."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from explorer.errors import SourceError
from explorer.read import formats
from explorer.read.record import Entry
from explorer.read.sources.http import Client, RefusedError, ShortReplyError
from explorer.read.sources.services import ANTHOLOGY
from explorer.read.sources.source import Source
from explorer_index.progress import OnProgress, Progress


def read_collection(source: Source, progress: OnProgress) -> Iterator[Entry]:
    progress(Progress(f"Downloading {source.name}"))
    try:
        with Client(ANTHOLOGY, progress) as client:
            entries = client.fetch(f"/data/xml/{source.location}.xml", _parse)
    except RefusedError as error:
        if error.status != 404:
            raise
        raise SourceError(
            f"The ACL Anthology has no collection {source.location}. Check the year. A joint "
            "meeting is filed under one name, which begins its papers' ids: for "
            "2024.lrec-main.1, add anthology:2024.lrec"
        ) from error
    yield from entries


def _parse(reply: BinaryIO) -> list[Entry]:
    if not reply.read().rstrip().endswith(b"</collection>"):
        raise ShortReplyError("it is cut off, or is not a collection")
    reply.seek(0)
    entries = formats.read_entries(reply, "The ACL Anthology's reply")
    return [replace(entry, line=None) for entry in entries]
