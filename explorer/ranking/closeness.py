"""Where the real matches end and the merely nearest begin."""

import math

import numpy as np

from explorer.ranking.words import DOCUMENT_LENGTH, Words
from explorer.snapshot import Snapshot
from explorer_index.arrays import Floats, Rows

# How many standard deviations a cosine must lie above what chance gives in this library.
_QUERY_MARGIN = 2.5
_DOCUMENT_MARGIN = 3.2  # any two abstracts are somewhat alike
_SHARE_OF_THE_BEST = 1 / 3  # beside a very good match, merely being in its field is not enough
_MOST_OF_THE_WORDS = 0.75


def count_close(snapshot: Snapshot, rows: Rows, cosines: Floats, words: Words) -> int:
    """How many of the candidates are real matches, by their meaning or by their words.

    The score judges order better than either sign alone, so that many of the best are close.
    """
    is_document = words.length >= DOCUMENT_LENGTH
    unembedded = np.isnan(cosines)
    close = np.zeros(len(rows), dtype=bool)
    if not unembedded.all() and (chance := snapshot.chance):
        margin = _DOCUMENT_MARGIN if is_document else _QUERY_MARGIN
        beyond_chance = cosines - (chance.best + margin * chance.spread)
        close = beyond_chance >= max(0, _SHARE_OF_THE_BEST * np.nanmax(beyond_chance))
    if words.wanted and (unembedded.any() or not is_document):
        found = snapshot.keywords.scores(snapshot.keywords.counter(words.wanted), rows)
        # With nothing else to go by, ask for less of a long query: no paper has all of it.
        by_words_alone = min(_MOST_OF_THE_WORDS, 0.8 / math.sqrt(words.length))
        needed = np.where(unembedded, by_words_alone, _MOST_OF_THE_WORDS)
        close |= found >= needed * sum(words.wanted.values())
    return int(close.sum())
