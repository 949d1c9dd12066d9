"""Samples of rows, for the jobs that cannot read all of a large library."""

import numpy as np

from explorer.store import revisions
from explorer.store.database import Database, column
from explorer.store.papers import IN_LIST, as_list
from explorer_index.arrays import Rows

# A job that holds papers in memory takes a sample of this size from a larger library.
MOST_SURVEYED = 50_000


def sample(rows: Rows, most: int) -> Rows:
    """Up to `most` of the rows, in their order.

    Each row's lot is drawn from its number alone. So a sample hardly changes as papers come and go,
    and the sample of a part has every row of that part which the sample of the whole has.
    """
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.argpartition(_lots(rows), most)[:most])]


def library_sample(db: Database, about: int) -> list[int]:
    """About so many live rows, or all that there are, ascending. No other row is read."""
    revision = revisions.current(db)
    tries = about * revision.last_row // max(revision.papers, 1)  # some rows have been retired
    tried = sample(np.arange(1, revision.last_row + 1), tries)
    query = f"SELECT row FROM rows WHERE row {IN_LIST} ORDER BY row"
    return column(db, query, as_list(tried))


def _lots(rows: Rows) -> np.ndarray:
    """SplitMix64's mixing function."""
    lots = rows.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        lots = (lots ^ lots >> np.uint64(shift)) * np.uint64(factor)
    return lots ^ lots >> np.uint64(31)
