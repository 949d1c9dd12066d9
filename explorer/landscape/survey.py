"""The embedded papers that a grouping or a layout is about. Each view is made on first use."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from explorer.landscape.phrases import PhraseIndex
from explorer.paper import Paper
from explorer.progress import Progress
from explorer.snapshot import Snapshot
from explorer.store.papers import ids_as_added, papers_as_added
from explorer.text.wording import EMPTY_LIBRARY, counted
from explorer_index.arrays import Floats


class Survey:
    """Papers are known by their positions, which follow the order in which they were added."""

    def __init__(self, snapshot: Snapshot, among: Collection[int] | None = None) -> None:
        self.snapshot = snapshot
        ids = ids_as_added(snapshot.db)
        wanted = np.fromiter((row for row in ids if among is None or row in among), np.int64)
        self.rows = wanted[snapshot.vectors.has(wanted)]
        self.ids = [ids[row] for row in self.rows.tolist()]
        self._pending = len(wanted) - len(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def notes(self) -> list[str]:
        if not self.snapshot.size:
            return [EMPTY_LIBRARY]
        if not self._pending:
            return []
        return [
            f"{self._pending:,} of {counted(self._pending + len(self), 'paper')} still pending: "
            "not embedded, so left out here. Unless an add is still at work, run: "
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
        from explorer.landscape.features import joint_features

        self.snapshot.progress(Progress("Weighing the papers' words"))
        return joint_features(self.vectors, self.papers)

    @cached_property
    def phrases(self) -> PhraseIndex:
        return PhraseIndex(self.papers, self.snapshot.progress)
