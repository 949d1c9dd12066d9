"""One paper, by its DOI."""

from collections.abc import Iterator

from explorer.errors import SourceError
from explorer.read.record import Broken, Entry, Record
from explorer.read.sources.abstracts import abstract_of
from explorer.read.sources.catalogues import CATALOGUES
from explorer.read.sources.http import Client
from explorer.read.sources.source import Source
from explorer_index.progress import OnProgress, Progress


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
