"""Candidates by meaning and by words, scored on both, and fused.

"Ranking" in docs/architecture.md gives the reasons for the constants.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.search.scope import Scope
from explorer.search.words import DOCUMENT_LENGTH, TYPICAL_LENGTH, Words
from explorer_index.arrays import NO_ROWS, Floats, Rows, normalised, union

_WORD_SHARE = 0.35  # at the typical length
_WORD_SHARE_SLOPE = 0.06  # the more words, the better the model knows what is meant
_STEADY_SIZE = 30  # in a library this small, a rare word is as often chance as sense
_FEEDBACK_HITS = 5
_MOST_POOLED_HITS = 20
_POOLED_FEEDBACK_WEIGHT = 1.5
_TOPIC_LENGTH = 4


class Probe(NamedTuple):
    """A question as the indexes take it. The mode decides which sides it has."""

    vector: Floats | None
    words: Words | None


class Pool(NamedTuple):
    """Candidate rows with their word scores, which cost the most and so are worked out once."""

    rows: Rows
    bm25: Floats


class Ranked(NamedTuple):
    """Rows, with the named parts that their scores are the sum of."""

    rows: Rows
    parts: dict[str, Floats]

    @property
    def scores(self) -> Floats:
        return sum(self.parts.values(), np.zeros(len(self.rows), np.float32))

    def sorted(self) -> "Ranked":
        order = np.lexsort((self.rows, -self.scores))
        return Ranked(self.rows[order], {name: part[order] for name, part in self.parts.items()})


def gather(
    snapshot: Snapshot, probe: Probe, scope: Scope, depth: int, beyond: Pool | None = None
) -> Pool:
    """The best `depth` rows of each side. `beyond` is what the same words have gathered before."""
    rows = NO_ROWS
    if probe.vector is not None:
        rows = snapshot.vectors.search(probe.vector[None], depth, scope.among)[1][0]
    if beyond:
        new = pool_of(snapshot, probe, scope.excluding(beyond.rows).admit(rows))
        return Pool(
            np.concatenate([beyond.rows, new.rows]), np.concatenate([beyond.bm25, new.bm25])
        )
    if probe.words:
        rows = union(rows, snapshot.keywords.candidates(probe.words.boosts, depth, scope.among))
    return pool_of(snapshot, probe, scope.admit(rows))


def pool_of(snapshot: Snapshot, probe: Probe, rows: Rows) -> Pool:
    if probe.words is None:
        return Pool(rows, np.zeros(len(rows), dtype=np.float32))
    return Pool(rows, snapshot.keywords.scores(snapshot.keywords.matcher(probe.words.boosts), rows))


def score(snapshot: Snapshot, probe: Probe, pool: Pool) -> Ranked:
    """Cosines and BM25 have different scales, and ranks alone lose the gaps, so each is counted in
    standard deviations over the library.
    """
    (vector, words), (rows, bm25) = probe, pool
    [meaning] = cosines(snapshot, [vector], rows)
    if words is None:
        return Ranked(rows, {"meaning": meaning})
    if vector is None:
        return Ranked(rows, {"words": bm25 / words.spread})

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
    meaning = (1 - share) * (meaning - float(background.mean())) / spread
    return Ranked(rows, {"meaning": meaning, "words": share * bm25 / words.spread})


def cosines(snapshot: Snapshot, vectors: Sequence[Floats | None], rows: Rows) -> Floats:
    """A line for each vector. NaN where it is None, or the row has none."""
    found = np.full((len(vectors), len(rows)), np.nan, dtype=np.float32)
    if vectors[0] is not None and (embedded := snapshot.vectors.has(rows)).any():
        theirs = snapshot.vectors.vectors(rows[embedded])
        found[:, embedded] = [theirs @ vector for vector in vectors if vector is not None]
    return found


def widened(snapshot: Snapshot, probe: Probe, ranked: Ranked, papers: int) -> Probe | None:
    """The probe, moved towards its best hits, where that helps. `papers` is how many it pools."""
    # A topic or a paper asks for a neighbourhood, which its best hits describe. A sentence asks
    # for one paper; and in a small library, the fifth hit is on something else.
    vector, words = probe
    if vector is None or words is None or _TOPIC_LENGTH < words.length < DOCUMENT_LENGTH:
        return None
    index = snapshot.vectors
    best = ranked.rows[index.has(ranked.rows)]
    if snapshot.size < 10 * _STEADY_SIZE or len(best) < _FEEDBACK_HITS:
        return None
    if papers == 1:
        feedback = index.vectors(best[:_FEEDBACK_HITS]).mean(axis=0)
    else:
        # Several papers mark out a wider subject. A mean of many is mostly the library's own mean,
        # so only what sets it apart counts.
        mean = index.vectors(best[: min(4 * papers, _MOST_POOLED_HITS)]).mean(axis=0)
        feedback = _POOLED_FEEDBACK_WEIGHT * normalised(mean - index.sample.mean(axis=0))
    return Probe(normalised(normalised(vector) + feedback), words)
