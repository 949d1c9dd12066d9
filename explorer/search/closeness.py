"""Where the real matches end and the merely nearest begin."""

import math

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.search.words import DOCUMENT_LENGTH, Words
from explorer_index.arrays import Floats, Mask, Rows

# How many standard deviations a cosine must lie above what chance gives in this library.
_QUERY_MARGIN = 2.5
_DOCUMENT_MARGIN = 3.2  # any two abstracts are somewhat alike
_SHARE_OF_THE_BEST = 1 / 3  # beside a very good match, merely being in its field is not enough
_MOST_OF_THE_WORDS = 0.75


def close_rows(
    snapshot: Snapshot, rows: Rows, likeness: Floats, words: Words, enough: int | None = None
) -> Rows:
    """The head of a ranking: as many rows as are real matches, by their meaning or by their words.

    The score judges order better than either sign alone, so the signs only say how many.
    Counting may stop once there are `enough`. `likeness` has a line of cosines for each anchor.
    """
    cosines = likeness.max(axis=0)
    is_document = words.length >= DOCUMENT_LENGTH
    unembedded = np.isnan(cosines)
    close = np.zeros(len(rows), dtype=bool)
    if not unembedded.all() and (chance := snapshot.chance):
        margin = _DOCUMENT_MARGIN if is_document else _QUERY_MARGIN
        beyond_chance = cosines - (chance.best + margin * chance.spread)
        close = beyond_chance >= max(0, _SHARE_OF_THE_BEST * np.nanmax(beyond_chance))
    is_settled = enough is not None and close.sum() >= enough
    if words.wanted and not is_settled and (unembedded.any() or not is_document):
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
