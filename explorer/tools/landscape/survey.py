"""The embedded papers that a grouping or a layout is about. Each view is made on first use."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.store import sampling
from explorer.store.papers import ids_as_added, papers_as_added
from explorer.text.wording import EMPTY_LIBRARY, counted
from explorer.tools.landscape.phrases import PhraseIndex
from explorer_index.arrays import Floats, Rows
from explorer_index.progress import Progress


class Survey:
    """Papers are known by their positions, which follow the order in which they were added.

    Of more than `MOST_SURVEYED` papers it holds a sample, and `population` says of how many.
    """

    def __init__(self, snapshot: Snapshot, among: Collection[int] | None = None) -> None:
        self.snapshot, self.is_filtered = snapshot, among is not None
        if among is None:
            embedded = snapshot.vectors.rows()
        else:
            wanted = np.fromiter(among, np.int64)
            embedded = wanted[snapshot.vectors.has(wanted)]
        self.population = len(embedded)
        self._pending = (snapshot.size if among is None else len(among)) - self.population
        ids = ids_as_added(snapshot.db, sampling.sample(embedded, sampling.MOST_SURVEYED))
        self.rows: Rows = np.fromiter(ids, np.int64)
        self.ids: list[str] = list(ids.values())

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_sample(self) -> bool:
        return len(self) < self.population

    def notes(self) -> list[str]:
        if not self.snapshot.size:
            return [EMPTY_LIBRARY]
        if not self._pending:
            return []
        return [
            f"{self._pending:,} of {counted(self._pending + self.population, 'paper')} still "
            "pending: not embedded, so left out here. Unless an add is still at work, run: "
            "paper-explorer rebuild"
        ]

    @cached_property
    def vectors(self) -> Floats:
        return self.snapshot.vectors.vectors(self.rows)

    @cached_property
    def papers(self) -> list[Paper]:
        return [paper for _, paper in papers_as_added(self.snapshot.db, self.rows)]

    @cached_property
    def features(self) -> Floats:
        from explorer.tools.landscape.features import joint_features

        self.snapshot.progress(Progress("Weighing the papers' words"))
        return joint_features(self.vectors, self.papers)

    @cached_property
    def phrases(self) -> PhraseIndex:
        return PhraseIndex(self.papers, self.snapshot.progress)
