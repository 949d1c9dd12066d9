"""The ranker: candidates by meaning and by words, scored on both, and fused.

docs/ranking.md gives the measurements behind the constants.
"""

import math
from dataclasses import dataclass

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.search.scope import Scope
from explorer.search.words import DOCUMENT_LENGTH, TYPICAL_LENGTH, Words
from explorer_index.arrays import NO_ROWS, Floats, Rows, is_among, normalised, union

_CANDIDATES = 100  # a side
_WORD_SHARE = 0.35  # at the typical length
_WORD_SHARE_SLOPE = 0.06  # the more words, the better the model knows what is meant
_STEADY_SIZE = 30  # in a library this small, a rare word is as often chance as sense
_FEEDBACK_HITS = 5
_MOST_POOLED_HITS = 20
_POOLED_FEEDBACK_WEIGHT = 1.5
_TOPIC_LENGTH = 4


@dataclass(frozen=True)
class Probe:
    """A query as the indexes take it. The mode decides which sides it has."""

    vector: Floats | None
    words: Words | None
    papers: int = 1  # how many it pools


@dataclass(frozen=True)
class Ranked:
    """Rows, the best first, with the named parts that their scores are the sum of."""

    rows: Rows
    parts: dict[str, Floats]

    @classmethod
    def sorted(cls, rows: Rows, parts: dict[str, Floats]) -> "Ranked":
        order = np.lexsort((rows, -cls(rows, parts).scores))
        return cls(rows[order], {name: part[order] for name, part in parts.items()})

    @property
    def scores(self) -> Floats:
        return sum(self.parts.values(), np.zeros(len(self.rows), np.float32))


def rank(snapshot: Snapshot, probe: Probe, scope: Scope, limit: int) -> Ranked:
    """At least `limit` rows, if the scope has that many that the probe can reach."""
    scope = scope.for_searching(snapshot)
    depth = max(_CANDIDATES, limit) + len(scope.without)
    rows = _nearest(snapshot, probe.vector, scope, depth)
    if probe.words:
        rows = union(rows, snapshot.keywords.candidates(probe.words.boosts, depth, scope.among))
    rows = scope.admit(rows)
    bm25 = _bm25(snapshot, probe, rows)
    ranked = Ranked.sorted(rows, _parts(snapshot, probe, rows, bm25))
    if probe.vector is None or probe.words is None or not _wants_feedback(snapshot, probe.words):
        return ranked

    best = ranked.rows[snapshot.vectors.has(ranked.rows)]
    if len(best) < _FEEDBACK_HITS:
        return ranked
    widened = normalised(normalised(probe.vector) + _feedback(snapshot, best, probe.papers))
    nearest = scope.admit(_nearest(snapshot, widened, scope, depth))
    new = nearest[~is_among(nearest, rows)]
    rows, bm25 = np.concatenate([rows, new]), np.concatenate([bm25, _bm25(snapshot, probe, new)])
    return Ranked.sorted(rows, _parts(snapshot, Probe(widened, probe.words), rows, bm25))


def score(snapshot: Snapshot, probe: Probe, rows: Rows) -> dict[str, Floats]:
    """Each side's part of the score."""
    return _parts(snapshot, probe, rows, _bm25(snapshot, probe, rows))


def _bm25(snapshot: Snapshot, probe: Probe, rows: Rows) -> Floats:
    if probe.words is None:
        return np.zeros(len(rows), dtype=np.float32)
    return snapshot.keywords.scores(snapshot.keywords.matcher(probe.words.boosts), rows)


def _parts(snapshot: Snapshot, probe: Probe, rows: Rows, bm25: Floats) -> dict[str, Floats]:
    """Cosines and BM25 have different scales, and ranks alone lose the gaps, so each is counted in
    standard deviations over the library.
    """
    vector, words = probe.vector, probe.words
    if words is None:
        return {} if vector is None else {"meaning": cosines(snapshot, vector, rows)}
    if vector is None:
        return {"words": bm25 / words.spread}

    meaning = cosines(snapshot, vector, rows)
    background = snapshot.vectors.sample @ vector
    # A paper that is still pending is taken to be as near as the others that have these words.
    if (pending := np.isnan(meaning)).any():
        peers = meaning[~pending & (bm25 > 0)]
        meaning[pending] = peers.max() if len(peers) else background.max()
    spread = max(float(background.std()), snapshot.chance.spread if snapshot.chance else 0, 1e-3)
    share = _WORD_SHARE - _WORD_SHARE_SLOPE * math.log(words.length / TYPICAL_LENGTH)
    # Every word of a short query is meant; a longer one has some that match by accident.
    accidents = _STEADY_SIZE * min(1, (words.length - 1) / _TOPIC_LENGTH)
    share *= snapshot.size / (snapshot.size + accidents)
    return {
        "meaning": (1 - share) * (meaning - float(background.mean())) / spread,
        "words": share * bm25 / words.spread,
    }


def cosines(snapshot: Snapshot, vector: Floats | None, rows: Rows) -> Floats:
    """NaN where the query or the row has no vector."""
    found = np.full(len(rows), np.nan, dtype=np.float32)
    if vector is not None and (embedded := snapshot.vectors.has(rows)).any():
        found[embedded] = snapshot.vectors.vectors(rows[embedded]) @ vector
    return found


def _nearest(snapshot: Snapshot, vector: Floats | None, scope: Scope, depth: int) -> Rows:
    if vector is None:
        return NO_ROWS
    rows: Rows = snapshot.vectors.search(vector[None], depth, scope.among)[1][0]
    return rows


def _feedback(snapshot: Snapshot, best: Rows, papers: int) -> Floats:
    """What the best hits add to the query's vector."""
    index = snapshot.vectors
    if papers == 1:
        mean: Floats = index.vectors(best[:_FEEDBACK_HITS]).mean(axis=0)
        return mean
    # Several papers mark out a wider subject. A mean of many is mostly the library's own mean,
    # so only what sets it apart counts.
    mean = index.vectors(best[: min(4 * papers, _MOST_POOLED_HITS)]).mean(axis=0)
    return _POOLED_FEEDBACK_WEIGHT * normalised(mean - index.sample.mean(axis=0))


def _wants_feedback(snapshot: Snapshot, words: Words) -> bool:
    """A topic or a paper asks for a neighbourhood, which its best hits describe. A sentence asks
    for one paper; and in a small library, the fifth hit is on something else.
    """
    asks_for_many = words.length <= _TOPIC_LENGTH or words.length >= DOCUMENT_LENGTH
    return asks_for_many and snapshot.size >= 10 * _STEADY_SIZE
