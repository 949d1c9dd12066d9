"""`list`: the papers themselves, one at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from explorer.errors import explained
from explorer.paper import Paper
from explorer.results import PaperStream
from explorer.store import revisions
from explorer.store.database import Database, begin_reading
from explorer.store.filters import Passing, rows_passing
from explorer.store.papers import ids_as_added, papers_as_added
from explorer.text.wording import EMPTY_LIBRARY


@contextmanager
def open_stream(folder: Path, where: Sequence[str], limit: int | None) -> Iterator[PaperStream]:
    """Only the reading is `explained`: a caller's failure to write is no fault of the library."""
    with explained(folder, writing=False):
        db = begin_reading(folder)
    with closing(db):
        yield _stream(db, folder, where, limit)


def _stream(db: Database, folder: Path, where: Sequence[str], limit: int | None) -> PaperStream:
    with explained(folder, writing=False):
        is_empty = not revisions.current(db).papers
        passing = Passing(None, [EMPTY_LIBRARY]) if is_empty else rows_passing(db, where)

    def papers() -> Iterator[Paper]:
        with explained(folder, writing=False):
            for _, paper in islice(papers_as_added(db, passing.rows), limit):
                yield paper

    def ids() -> Iterable[str]:
        if passing.rows is not None or limit:
            return (paper.id for paper in papers())
        with explained(folder, writing=False):
            return ids_as_added(db).values()  # far quicker than reading every paper

    return PaperStream(papers, ids, passing.notes)
