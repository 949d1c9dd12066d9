"""`related --each`: every paper's neighbours."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.errors import ExplorerError
from explorer.index.snapshot import Snapshot
from explorer.results import Pair, Pairs
from explorer.search.choices import Choices
from explorer.search.pipeline import Ranker
from explorer.search.question import Scope, about_papers, example_at
from explorer.store.papers import papers_as_added

_MOST_PAPERS = 100_000  # each is a query of its own
_MOST_PAIRS = 5_000_000  # all are held in memory
Neighbours = list[tuple[int, float | None]]  # rows, with their similarities


def related_each(snapshot: Snapshot, choices: Choices) -> Pairs:
    """A filter holds for both papers of a pair."""
    ranker = Ranker(snapshot, choices)
    among = ranker.scope.among
    _check_size(snapshot.size if among is None else len(among), choices.limit)
    named = {row: (p.id, p.label) for row, p in papers_as_added(snapshot.db, among)}
    pairs = Pairs(notes=ranker.notes)
    pairs.paper_labels = dict(named.values())
    for batch in ranker.in_batches(list(named), "Relating papers"):
        for row, found in zip(batch, _neighbours(ranker, batch), strict=True):
            pairs += [
                Pair(named[row][0], named[other][0], rank, similarity)
                for rank, (other, similarity) in enumerate(found, 1)
            ]
    return pairs


def _check_size(papers: int, limit: int) -> None:
    if papers > _MOST_PAPERS:
        raise ExplorerError(
            f"--each can relate {_MOST_PAPERS:,} papers, and there are {papers:,}. "
            "Choose a part of them with --where."
        )
    if (pairs := papers * min(limit, papers - 1)) > _MOST_PAIRS:
        raise ExplorerError(
            f"That would be {pairs:,} pairs, and the limit is {_MOST_PAIRS:,}. Ask for up to "
            f"-n {_MOST_PAIRS // papers}, or choose fewer papers with --where."
        )


def _neighbours(ranker: Ranker, rows: Sequence[int]) -> Iterator[Neighbours]:
    snapshot, among, limit = ranker.snapshot, ranker.scope.among, ranker.choices.limit
    if ranker.mode != "semantic":
        for row in rows:
            ranker.scope = Scope(among).excluding([row])
            found = ranker.rank(about_papers(snapshot, [example_at(snapshot, row)]))
            yield [(candidate.row, candidate.similarity) for candidate in found]
        return
    # By meaning alone, a whole batch is one search.
    index = snapshot.vectors
    cosines, nearest = index.search(index.vectors(np.array(rows)), limit + 1, among)
    for row, its_others, its_cosines in zip(rows, nearest.tolist(), cosines.tolist(), strict=True):
        found_rows = zip(its_others, its_cosines, strict=True)
        yield [(other, round(min(cos, 1), 4)) for other, cos in found_rows if other != row][:limit]
