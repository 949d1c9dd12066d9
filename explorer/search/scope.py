"""Which rows a query may return. It applies before the top is cut."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.store import revisions
from explorer.store.filters import rows_passing
from explorer_index.arrays import NO_ROWS, Rows, is_among, union

_MOST_SKIPPED = 1000


@dataclass(frozen=True)
class Scope:
    """Both sets of rows ascend."""

    among: Rows | None = None  # None for all
    without: Rows = field(default_factory=NO_ROWS.copy)

    def __and__(self, other: "Scope") -> "Scope":
        return (self if other.among is None else self.only(other.among)).excluding(other.without)

    def only(self, rows: Rows) -> "Scope":
        return Scope(Scope(self.among).admit(rows), self.without)

    def excluding(self, rows: Rows) -> "Scope":
        return Scope(self.among, union(self.without, rows))

    def admit(self, rows: Rows) -> Rows:
        """Those of the rows that may be returned, ascending."""
        rows = union(rows)
        if self.among is not None:
            rows = rows[is_among(rows, self.among)]
        return rows[~is_among(rows, self.without)]

    def for_searching(self, snapshot: Snapshot) -> "Scope":
        """The same rows. A search reads on past those left out, which will not do for many."""
        if len(self.without) <= _MOST_SKIPPED:
            return self
        every_row = np.arange(1, revisions.current(snapshot.db).last_row + 1)
        return Scope(self.admit(every_row if self.among is None else self.among))


def scope_of(snapshot: Snapshot, where: Sequence[str], notes: list[str]) -> Scope:
    passing = rows_passing(snapshot.db, where)
    notes += passing.notes
    return Scope(None if passing.rows is None else np.sort(np.fromiter(passing.rows, np.int64)))


def as_rows(rows: Sequence[int]) -> Rows:
    return np.array(rows, dtype=np.int64)
