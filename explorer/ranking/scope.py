"""Which rows a query may return. It applies before the top is cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.snapshot import Snapshot
from explorer.store.filters import rows_passing
from explorer_index.arrays import Rows
from explorer_index.vector_index import NO_ROWS


@dataclass(frozen=True)
class Scope:
    among: Rows | None = None  # None for all
    without: Rows = field(default_factory=lambda: NO_ROWS)

    def only(self, rows: Rows) -> "Scope":
        among = np.unique(rows) if self.among is None else np.intersect1d(self.among, rows)
        return Scope(among, self.without)

    def excluding(self, rows: Rows) -> "Scope":
        return Scope(self.among, np.union1d(self.without, rows))

    def admit(self, rows: Rows) -> Rows:
        """Those of the rows that may be returned, ascending."""
        inside = rows if self.among is None else np.intersect1d(self.among, rows)
        return np.setdiff1d(inside, self.without)


def scope_of(snapshot: Snapshot, where: Sequence[str], notes: list[str]) -> Scope:
    passing = rows_passing(snapshot.db, where)
    notes += passing.notes
    return Scope(None if passing.rows is None else as_rows(sorted(passing.rows)))


def as_rows(rows: Sequence[int]) -> Rows:
    return np.array(rows, dtype=np.int64)
