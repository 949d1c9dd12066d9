"""`list`: the papers themselves."""

from collections.abc import Sequence
from itertools import islice

from explorer.results import Papers
from explorer.store import revisions
from explorer.store.database import Database
from explorer.store.filters import rows_passing
from explorer.store.papers import papers_as_added
from explorer.text.wording import EMPTY_LIBRARY


def list_papers(db: Database, where: Sequence[str], limit: int | None) -> Papers:
    if not revisions.current(db).papers:
        return Papers(notes=[EMPTY_LIBRARY])
    passing = rows_passing(db, where)
    papers = (paper for _, paper in papers_as_added(db, passing.rows))
    return Papers(islice(papers, limit), passing.notes)
