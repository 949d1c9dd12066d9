"""Reads a source's papers for a question, without adding them."""

from collections.abc import Callable, Iterator, Mapping

from explorer.errors import ExplorerError
from explorer.ingest.intake import skipped
from explorer.paper import Paper
from explorer.read import sources
from explorer.read.clean import UnusableRecord, to_paper
from explorer.read.record import Broken
from explorer.results import Skipped
from explorer_index.progress import OnProgress

_MOST_ENTRIES = 50_000


def papers_in(
    source: sources.Source,
    progress: OnProgress,
    lost: list[Skipped],
    cleaned: Callable[[Mapping[str, object]], Paper] = to_paper,
) -> Iterator[Paper]:
    """The entries that make no paper go to `lost`. Raises SourceError if the source breaks off."""
    for count, entry in enumerate(sources.read(source, progress), 1):
        if count > _MOST_ENTRIES:
            raise ExplorerError(
                f"{source.name} has over {_MOST_ENTRIES:,} entries. Give a part of it."
            )
        if isinstance(entry, Broken):
            lost += [] if entry.harmless else [skipped(source, entry, entry.reason)]
            continue
        try:
            yield cleaned(entry.values)
        except UnusableRecord as error:
            lost.append(skipped(source, entry, str(error)))
