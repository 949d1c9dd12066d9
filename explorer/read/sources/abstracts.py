"""Abstracts for papers that came without one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from explorer.errors import SourceError
from explorer.read.record import Record
from explorer_index.progress import OnProgress, Progress


def fetch_abstracts(
    wanted: Sequence[Mapping[str, str]], progress: OnProgress
) -> Iterator[tuple[int, str]]:
    """Yield (index, raw abstract) as each is found, for papers given by "doi" and "arxiv".

    A service that fails leaves its papers to the next. Finding no abstract is normal; the error at
    the end is for papers that no service could be asked about.
    """
    from explorer.read.sources.catalogues import CATALOGUES
    from explorer.read.sources.http import Client

    missing = {index: ids for index, ids in enumerate(wanted) if ids.get("doi") or ids.get("arxiv")}
    unasked = set(missing)
    failures: list[str] = []
    for catalogue in CATALOGUES:
        papers: dict[str, list[int]] = defaultdict(list)
        for index, ids in missing.items():
            if identifier := catalogue.identifier_among(ids):
                papers[identifier].append(index)
        if not (identifiers := list(papers)):
            continue
        task = f"Asking {catalogue.service.name} for abstracts"
        try:
            with Client(catalogue.service, progress) as client:
                for start in range(0, len(identifiers), catalogue.batch_size):
                    progress(Progress(task, start, len(identifiers)))
                    batch = identifiers[start : start + catalogue.batch_size]
                    for identifier, record in catalogue.look_up(client, batch):
                        if abstract := abstract_of(record):
                            for index in papers.pop(identifier, []):
                                del missing[index]
                                yield index, abstract
                    unasked.difference_update(index for each in batch for index in papers[each])
            progress(Progress(task, len(identifiers), len(identifiers)))
        except SourceError as error:
            failures.append(str(error))
    if count := len(unasked & missing.keys()):
        raise SourceError(
            f"No service could be asked for {count:,} of the abstracts. {' '.join(failures)}"
        )


def abstract_of(record: Record) -> str:
    """The record's raw abstract, or an empty string if it has none or only filler."""
    from explorer.text.cleaning import clean_abstract

    abstract = str(record.values.get("abstract") or "")
    return abstract if clean_abstract(abstract) else ""
