"""From ranked rows to the hits that a user sees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.errors import ExplorerError
from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.results import Explanation, Hit
from explorer.search.choices import Mode
from explorer.search.fusion import Ranked
from explorer.search.words import Words
from explorer.store.papers import papers_at
from explorer.text.passages import as_written
from explorer.text.wording import EMPTY_LIBRARY, counted
from explorer_index.arrays import Floats

_MOST_EXPLAINED_TERMS = 8


@dataclass(frozen=True)
class Candidate:
    row: int
    parts: dict[str, float]
    similarity: float | None
    close: bool
    words: Words
    because: Paper | None = None
    interest: str | None = None

    @property
    def score(self) -> float:
        return sum(self.parts.values())


def candidates_of(
    ranked: Ranked, cosines: Floats, close: int, words: Words, limit: int
) -> list[Candidate]:
    """The first `limit` of a ranking, of which the first `close` are real matches."""
    return [
        Candidate(
            int(ranked.rows[place]),
            {name: float(np.nan_to_num(part[place])) for name, part in ranked.parts.items()},
            None if math.isnan(cosines[place]) else round(min(float(cosines[place]), 1), 4),
            place < close,
            words,
        )
        for place in range(min(limit, len(ranked.rows)))
    ]


def hits_of(snapshot: Snapshot, candidates: Sequence[Candidate], explain: bool) -> list[Hit]:
    papers = papers_at(snapshot.db, (candidate.row for candidate in candidates))
    return [
        Hit(
            paper := papers[one.row],
            round(one.score, 4),
            one.similarity,
            one.close,
            because=(one.because.id or one.because.label) if one.because else None,
            because_title=one.because.label if one.because else None,
            interest=one.interest,
            explanation=_explained(snapshot, one, paper) if explain else None,
            _weights=one.words.weights,
        )
        for one in candidates
    ]


def workable_mode(snapshot: Snapshot, mode: Mode, notes: list[str]) -> Mode:
    """The mode asked for, or the nearest that still reaches every paper."""
    if not snapshot.size:
        raise ExplorerError(EMPTY_LIBRARY)
    if mode == "keyword" or not (pending := snapshot.size - len(snapshot.vectors)):
        return mode
    notes.append(
        f"{pending:,} of {counted(snapshot.size, 'paper')} still pending: not embedded, so found "
        "by keyword only. If no add is running, finish with: paper-explorer rebuild"
    )
    return "hybrid" if pending < snapshot.size else "keyword"


def _explained(snapshot: Snapshot, candidate: Candidate, paper: Paper) -> Explanation:
    index, row = snapshot.keywords, np.array([candidate.row])
    scores: dict[str, float] = {}
    if words_part := candidate.parts.get("words"):
        for term, boost in candidate.words.boosts.items():
            found = float(index.scores(index.matcher({term: boost}), row)[0])
            scores[term[1]] = scores.get(term[1], 0) + found
        scale = words_part / sum(scores.values())
        scores = {term: found * scale for term, found in scores.items() if found}
    heaviest = sorted(scores, key=lambda term: -scores[term])[:_MOST_EXPLAINED_TERMS]
    text = f"{paper.title}. {paper.abstract}"
    return Explanation(
        {name: round(part, 4) for name, part in candidate.parts.items()},
        {as_written(term, text): round(scores[term], 4) for term in heaviest},
    )
