"""arXiv's API: papers by id, and the newest results of a query."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, fromstring

from explorer.errors import SourceError
from explorer.read import formats
from explorer.read.record import Entry, Record
from explorer.read.sources.download import ShortReplyError
from explorer.read.sources.http import Client, RefusedError
from explorer.read.sources.services import ARXIV
from explorer.read.sources.source import Source
from explorer.text.identifiers import parse_arxiv_id
from explorer_index.progress import OnProgress, Progress

DEFAULT_LIMIT = 100
PAGE_SIZE = 200
DEEPEST_RESULT = 10_000  # the server stops here, whatever its manual says

_NAMESPACES = {"": "http://www.w3.org/2005/Atom", "search": "http://a9.com/-/spec/opensearch/1.1/"}


class _RejectedError(SourceError):
    """arXiv found fault with the query or with an id."""


@dataclass(frozen=True)
class _Result:
    arxiv_id: str
    submitted: str  # to the minute, as queries spell it: 202401311759
    entry: Entry


@dataclass(frozen=True)
class _Page:
    results: list[_Result]
    total: int


def read_paper(source: Source, progress: OnProgress) -> Iterator[Entry]:
    progress(Progress(f"Asking arXiv for {source.location}"))
    with Client(ARXIV, progress) as client:
        record = dict(look_up(client, [source.location])).get(source.location)
    if record is None:
        raise SourceError(f"arXiv has no paper {source.location}. Check the id.")
    yield record


def read_query(source: Source, progress: OnProgress) -> Iterator[Entry]:
    """The newest results, so that reading the query again finds what has appeared since."""
    limit = DEFAULT_LIMIT if source.options.limit is None else source.options.limit
    with Client(ARXIV, progress) as client:
        for result in islice(_search(client, source.location, limit, progress), limit):
            yield result.entry


def look_up(client: Client, ids: Sequence[str]) -> Iterator[tuple[str, Record]]:
    """The records of those ids that arXiv knows, in its own order."""
    try:
        # Without max_results even a list of ids is cut to ten.
        page = _fetch_page(client, id_list=",".join(ids), max_results=len(ids))
    except _RejectedError:
        # One malformed id fails the whole request, so halve the list until it stands alone.
        if middle := len(ids) // 2:
            yield from look_up(client, ids[:middle])
            yield from look_up(client, ids[middle:])
        return
    for result in page.results:
        if isinstance(result.entry, Record):
            yield result.arxiv_id, result.entry


def _search(client: Client, query: str, limit: int, progress: OnProgress) -> Iterator[_Result]:
    seen: set[str] = set()  # a paper announced between two pages shifts the rest
    narrowed, start, seen_before = query, 0, 0
    progress(Progress("Searching arXiv"))
    while True:
        page = _fetch_page(
            client,
            start=start,
            search_query=narrowed,
            max_results=min(PAGE_SIZE, limit, DEEPEST_RESULT - start),
            sortBy="submittedDate",
            sortOrder="descending",
        )
        if not page.results and not seen:
            raise SourceError(f"No paper on arXiv matches {query}. Try fewer or other terms.")
        for result in page.results:
            if result.arxiv_id not in seen:
                seen.add(result.arxiv_id)
                yield result
        progress(Progress("Searching arXiv", len(seen), min(limit, seen_before + page.total)))
        start += len(page.results)  # pages can be short, so count what came
        if start >= page.total:
            return
        if start >= DEEPEST_RESULT:
            if len(seen) == seen_before:
                raise SourceError(f"arXiv gives no more than {len(seen):,} results for {query}.")
            narrowed = f"({query}) AND submittedDate:[190001010000 TO {page.results[-1].submitted}]"
            start, seen_before = 0, len(seen)


def _fetch_page(client: Client, start: int = 0, **parameters: str | int) -> _Page:
    try:
        return client.fetch("/api/query", partial(_parse, start), {"start": start, **parameters})
    except RefusedError as error:
        if error.status != 400:
            raise
        complaint = re.search(r"<summary[^>]*>([^<]*)", error.body)
        raise _rejection(complaint[1] if complaint else "bad request") from error


def _parse(start: int, reply: BinaryIO) -> _Page:
    try:
        feed = fromstring(reply.read())
        entries = feed.findall("entry", _NAMESPACES)
        # An error comes as a feed of one entry, which unlike a paper has no arXiv id.
        if entries and _text(entries[0], "title") == "Error" and not _id_of(entries[0]):
            raise _rejection(_text(entries[0], "summary"))
        total = int(_text(feed, "search:totalResults"))
    except (ParseError, ValueError) as error:
        raise ShortReplyError("it is cut off, or is not an Atom feed") from error
    if not entries:
        # Pages come empty at random. Past the first, a total of 0 is part of the same fault.
        if start < total or (start and not total):
            raise ShortReplyError(f"it gave nothing after result {start:,}")
        return _Page([], total)
    reply.seek(0)
    records = list(formats.read_entries(reply, "arXiv's reply"))
    if len(records) != len(entries):
        raise ShortReplyError(f"only {len(records)} of its {len(entries)} entries can be read")
    return _Page(list(map(_result, entries, records)), total)


def _result(element: Element, entry: Entry) -> _Result:
    submitted = re.sub(r"\D", "", _text(element, "published"))[:12]
    return _Result(_id_of(element) or _text(element, "id"), submitted, replace(entry, line=None))


def _id_of(element: Element) -> str | None:
    return parse_arxiv_id(_text(element, "id"))


def _text(element: Element, name: str) -> str:
    return " ".join(element.findtext(name, "", _NAMESPACES).split())


def _rejection(complaint: str) -> _RejectedError:
    return _RejectedError(
        f"arXiv rejected the query: {complaint.strip().rstrip('.')}. Its prefixes are ti: au: abs: "
        "co: jr: cat: rn: all: and its operators AND, OR, ANDNOT."
    )
