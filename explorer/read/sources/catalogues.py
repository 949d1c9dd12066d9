"""The services that describe a paper, given its DOI or arXiv id."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from explorer.errors import SourceError
from explorer.read import formats
from explorer.read.record import Broken, Entry, Record
from explorer.read.sources import arxiv, services
from explorer.read.sources.abstracts import abstract_of
from explorer.read.sources.http import Client, RefusedError
from explorer.read.sources.source import Source
from explorer.text.identifiers import parse_doi
from explorer_index.progress import OnProgress, Progress

Found = Iterator[tuple[str, Record]]

# Citation counts and the like are left out: they would make every `sync` an update.
_OPENALEX_FIELDS = (
    "id,doi,title,display_name,publication_year,type,authorships,primary_location,"
    "abstract_inverted_index"
)
_CROSSREF_FIELDS = "DOI,URL,title,abstract,author,issued,container-title,type"
_SEMANTIC_SCHOLAR_FIELDS = "title,abstract,authors,year,venue,externalIds"


@dataclass(frozen=True)
class Catalogue:
    """A service and how to ask it. `look_up` yields each identifier it knows, with a record."""

    service: services.Service
    schemes: tuple[str, ...]
    batch_size: int
    look_up: Callable[[Client, Sequence[str]], Found]

    def identifier_among(self, identifiers: Mapping[str, str]) -> str | None:
        """The one of a paper's identifiers to ask this service by."""
        return next(filter(None, map(identifiers.get, self.schemes)), None)


def read_doi(source: Source, progress: OnProgress) -> Iterator[Entry]:
    """The record of the first service that knows the DOI, with the first abstract that any has."""
    doi = source.location
    records: list[Record] = []
    failures: list[str] = []
    for catalogue in (each for each in CATALOGUES if "doi" in each.schemes):
        progress(Progress(f"Asking {catalogue.service.name} for {doi}"))
        try:
            with Client(catalogue.service, progress) as client:
                records += [record for _, record in catalogue.look_up(client, [doi])]
        except SourceError as error:
            failures.append(str(error))
        if records and abstract_of(records[-1]):
            break
    if not records and failures:
        raise SourceError(f"Cannot look up {doi}. {' '.join(failures)}")
    if not records:
        raise SourceError(f"OpenAlex, Crossref and Semantic Scholar know no DOI {doi}. Check it.")
    abstract = abstract_of(records[-1])
    # The DOI is the id, so that the paper keeps it whichever service answers next time.
    values = {"id": doi, "doi": doi, "url": f"https://doi.org/{doi}", "abstract": abstract}
    yield Record({**records[0].values, **values})
    if failures and not abstract:
        yield Broken(f"No abstract yet; sync will ask again. {' '.join(failures)}", harmless=True)


def _ask_openalex(client: Client, dois: Sequence[str]) -> Found:
    # Single look-ups cost nothing of the daily budget, and "," and "|" would split a filter.
    singles = [doi for doi in dois if len(dois) == 1 or "," in doi or "|" in doi]
    for doi in singles:
        if work := client.fetch_object(f"/works/doi:{quote(doi)}", {"select": _OPENALEX_FIELDS}):
            yield doi, _record(work)
    if listed := [doi for doi in dois if doi not in singles]:
        query = {"filter": f"doi:{'|'.join(listed)}", "per_page": "100", "select": _OPENALEX_FIELDS}
        for work in client.fetch_json("/works", dict, query).get("results") or []:
            if isinstance(work, dict) and (found := parse_doi(str(work.get("doi")))):
                yield found, _record(work)


def _ask_crossref(client: Client, dois: Sequence[str]) -> Found:
    email = os.environ.get("PAPER_EXPLORER_EMAIL")
    for doi in dois:
        reply = client.fetch_object(f"/v1/works/{quote(doi)}", {"mailto": email} if email else {})
        if isinstance(work := reply.get("message", reply), dict) and work:
            names = _CROSSREF_FIELDS.split(",")
            yield doi, _record({name: work[name] for name in names if name in work})


def _ask_semantic_scholar(client: Client, identifiers: Sequence[str]) -> Found:
    ids = [f"DOI:{each}" if parse_doi(each) else f"ARXIV:{each}" for each in identifiers]
    query = {"fields": _SEMANTIC_SCHOLAR_FIELDS}
    try:
        papers = client.fetch_json("/graph/v1/paper/batch", list, query, body={"ids": ids})
    except RefusedError as error:
        if error.status == 400 and "No valid paper ids" in error.body:
            return
        raise
    # Only its place in the list says which id a paper answers.
    if len(papers) != len(ids):
        raise SourceError(
            f"Semantic Scholar answered for {len(papers)} of {len(ids)} papers. Try again later."
        )
    for identifier, paper in zip(identifiers, papers, strict=True):
        if isinstance(paper, dict):
            yield identifier, _record(paper)


def _record(item: Mapping[str, object]) -> Record:
    return Record(formats.standardise(item))


# In the order to ask them. arXiv has an abstract for every paper it knows.
CATALOGUES = (
    Catalogue(services.ARXIV, ("arxiv",), 100, arxiv.look_up),
    Catalogue(services.OPENALEX, ("doi",), 100, _ask_openalex),
    Catalogue(services.CROSSREF, ("doi",), 1, _ask_crossref),
    Catalogue(services.SEMANTIC_SCHOLAR, ("doi", "arxiv"), 500, _ask_semantic_scholar),
)
