"""`--fetch-abstracts`: fills in what a source left out, by DOI or arXiv id."""

from explorer.errors import SourceError
from explorer.ingest.writer import Writer
from explorer.read.clean import CLEANING
from explorer.read.sources import Source
from explorer.results import Report
from explorer.store import catalogue
from explorer.store.papers import paper_numbered
from explorer.store.sources import live_papers_of
from explorer.text.cleaning import clean_abstract
from explorer.text.identifiers import identifiers_of


def fetch_missing_abstracts(writer: Writer, sources: dict[int, Source], report: Report) -> None:
    db = writer.db
    lacking = {
        number: identifiers_of(paper)
        for key, source in sources.items()
        if source.options.fetch_abstracts
        for number in live_papers_of(db, key)
        if (paper := paper_numbered(db, number)) and not paper.abstract
    }
    if not lacking:
        return
    from explorer.read.sources import fetch_abstracts

    askable = [number for number, found in lacking.items() if found.keys() & {"doi", "arxiv"}]
    fetched = 0
    try:
        for index, text in fetch_abstracts([lacking[n] for n in askable], writer.progress):
            if abstract := clean_abstract(text):
                # One at a time, so that Ctrl-C keeps what the services have already given.
                with writer.change():
                    number, asked_by = askable[index], lacking[askable[index]]
                    catalogue.keep_fetched_abstract(db, number, asked_by, text, abstract, CLEANING)
                fetched += 1
    except SourceError as error:
        report.failures.append(str(error))
    note = f"Fetched {fetched} of {len(lacking)} missing abstracts."
    if unknown := len(lacking) - len(askable):
        note += f" {unknown} had no DOI or arXiv id to ask by."
    report.notes.append(note)
