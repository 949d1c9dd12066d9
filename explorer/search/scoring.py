"""Candidates by meaning and by words, their fused scores, and how many of them are real matches.

"Ranking" in docs/architecture.md gives the reasons for the constants.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.search.question import Question, Scope
from explorer.search.words import DOCUMENT_LENGTH, TYPICAL_LENGTH, Words
from explorer.store import revisions
from explorer_index.arrays import NO_ROWS, Floats, Mask, Rows, normalised, union

_CANDIDATES = 100  # a side
_MOST_SKIPPED = 1000
_WORD_SHARE = 0.35  # at the typical length
_WORD_SHARE_SLOPE = 0.06  # the more words, the better the model knows what is meant
_STEADY_SIZE = 30  # in a library this small, a rare word is as often chance as sense
_FEEDBACK_HITS = 5
_MOST_POOLED_HITS = 20
_POOLED_FEEDBACK_WEIGHT = 1.5
_TOPIC_LENGTH = 4
# How many standard deviations a cosine must lie above what chance gives in this library.
_QUERY_MARGIN = 2.5
_DOCUMENT_MARGIN = 3.2  # any two abstracts are somewhat alike
_SHARE_OF_THE_BEST = 1 / 3  # beside a very good match, merely being in its field is not enough
_MOST_OF_THE_WORDS = 0.75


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


class Probe(NamedTuple):
    """A question as the indexes take it. The mode decides which sides it has."""

    snapshot: Snapshot
    vector: Floats | None
    words: Words | None
    papers: int  # how many it pools

    def best(self, scope: Scope, depth: int) -> Ranked:
        """At least `depth` rows, if the scope has that many that the question can reach."""
        snapshot, _, words, _ = self
        # A search reads on past the rows left out, which will not do for many.
        if len(scope.without) > _MOST_SKIPPED:
            every_row = np.arange(1, revisions.current(snapshot.db).last_row + 1)
            scope = Scope(scope.admit(every_row if scope.among is None else scope.among))
        depth = max(_CANDIDATES, depth) + len(scope.without)
        rows = self._nearest(scope, depth)
        if words:
            rows = union(rows, snapshot.keywords.candidates(words.boosts, depth, scope.among))
        rows = scope.admit(rows)
        bm25 = self._bm25(rows)  # which costs the most, and so is worked out once a row
        ranked = self._fused(rows, bm25).sorted()
        if wider := self._widened(ranked):
            more = scope.excluding(rows).admit(wider._nearest(scope, depth))
            ranked = wider._fused(np.append(rows, more), np.append(bm25, self._bm25(more))).sorted()
        return ranked

    def score(self, rows: Rows) -> Ranked:
        return self._fused(rows, self._bm25(rows))

    def _nearest(self, scope: Scope, depth: int) -> Rows:
        if self.vector is None:
            return NO_ROWS
        return self.snapshot.vectors.search(self.vector[None], depth, scope.among)[1].ravel()

    def _bm25(self, rows: Rows) -> Floats:
        if self.words is None:
            return np.zeros(len(rows), dtype=np.float32)
        index = self.snapshot.keywords
        return index.scores(index.matcher(self.words.boosts), rows)

    def _fused(self, rows: Rows, bm25: Floats) -> Ranked:
        """Cosines and BM25 have different scales, and ranks alone lose the gaps, so each is counted
        in standard deviations over the library.
        """
        snapshot, vector, words, _ = self
        [meaning] = cosines(snapshot, [vector], rows)
        if words is None:
            return Ranked(rows, {"meaning": meaning})
        if vector is None:
            return Ranked(rows, {"words": bm25 / words.spread})

        background, chance = snapshot.vectors.sample @ vector, snapshot.chance
        # A paper that is still pending is taken to be as near as the others that have these words.
        if (pending := np.isnan(meaning)).any():
            peers = meaning[~pending & (bm25 > 0)]
            meaning[pending] = peers.max() if len(peers) else background.max()
        spread = max(float(background.std()), chance.spread if chance else 0, 1e-3)
        share = _WORD_SHARE - _WORD_SHARE_SLOPE * math.log(words.length / TYPICAL_LENGTH)
        # Every word of a short query is meant; a longer one has some that match by accident.
        accidents = _STEADY_SIZE * min(1, (words.length - 1) / _TOPIC_LENGTH)
        share *= snapshot.size / (snapshot.size + accidents)
        meaning = (1 - share) * (meaning - float(background.mean())) / spread
        return Ranked(rows, {"meaning": meaning, "words": share * bm25 / words.spread})

    def _widened(self, ranked: Ranked) -> "Probe | None":
        """The probe, moved towards its best hits, where that helps."""
        # A topic or a paper asks for a neighbourhood, which its best hits describe. A sentence asks
        # for one paper; and in a small library, the fifth hit is on something else.
        snapshot, vector, words, papers = self
        if vector is None or words is None or _TOPIC_LENGTH < words.length < DOCUMENT_LENGTH:
            return None
        index = snapshot.vectors
        best = ranked.rows[index.has(ranked.rows)]
        if snapshot.size < 10 * _STEADY_SIZE or len(best) < _FEEDBACK_HITS:
            return None
        if papers == 1:
            feedback = index.vectors(best[:_FEEDBACK_HITS]).mean(axis=0)
        else:
            # Several papers mark out a wider subject. A mean of many is mostly the library's own
            # mean, so only what sets it apart counts.
            mean = index.vectors(best[: min(4 * papers, _MOST_POOLED_HITS)]).mean(axis=0)
            feedback = _POOLED_FEEDBACK_WEIGHT * normalised(mean - index.sample.mean(axis=0))
        return self._replace(vector=normalised(normalised(vector) + feedback))


def cosines(snapshot: Snapshot, vectors: Sequence[Floats | None], rows: Rows) -> Floats:
    """A line for each vector. NaN where it is None, or the row has none."""
    found = np.full((len(vectors), len(rows)), np.nan, dtype=np.float32)
    if vectors[0] is not None and (embedded := snapshot.vectors.has(rows)).any():
        theirs = snapshot.vectors.vectors(rows[embedded])
        found[:, embedded] = [theirs @ vector for vector in vectors if vector is not None]
    return found


def close_rows(snapshot: Snapshot, question: Question, rows: Rows, enough: float = np.inf) -> Rows:
    """The head of a ranking: as many rows as are real matches, by their meaning or by their words.

    The score judges order better than either sign alone, so the signs only say how many.
    Counting may stop once there are `enough`.
    """
    words, nearest = question.words, cosines(snapshot, question.anchors, rows).max(axis=0)
    is_document, unembedded = words.length >= DOCUMENT_LENGTH, np.isnan(nearest)
    close = np.zeros(len(rows), dtype=bool)
    if not unembedded.all() and (chance := snapshot.chance):
        margin = _DOCUMENT_MARGIN if is_document else _QUERY_MARGIN
        beyond_chance = nearest - (chance.best + margin * chance.spread)
        close = beyond_chance >= max(0, _SHARE_OF_THE_BEST * np.nanmax(beyond_chance))
    if words.wanted and close.sum() < enough and (unembedded.any() or not is_document):
        close[~close] = _have_the_words(snapshot, rows[~close], unembedded[~close], words)
    return rows[: close.sum()]


def _have_the_words(snapshot: Snapshot, rows: Rows, unembedded: Mask, words: Words) -> Mask:
    # With nothing else to go by, ask for less of a long query: no paper has all of it.
    by_words_alone = min(_MOST_OF_THE_WORDS, 0.8 / math.sqrt(words.length))
    needed = np.where(unembedded, by_words_alone, _MOST_OF_THE_WORDS) * sum(words.wanted.values())
    in_the_library = sum(weight for term, weight in words.wanted.items() if term in words.boosts)
    has: Mask = needed <= in_the_library
    if has.any():
        has = snapshot.keywords.scores(snapshot.keywords.counter(words.wanted), rows) >= needed
    return has
