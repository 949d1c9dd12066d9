"""Whether two names may be those of one journal or conference."""

import re
from functools import lru_cache

from explorer.text.folding import fold, fold_words
from explorer.text.stopwords import STOP_WORDS

_LONGEST_NAME = 300
# What follows one of these is a subtitle, a translation, a place or an acronym.
_ASIDE = re.compile(r"[;:=,/()\[\]]|\s[-–]+\s|(?<=\w{7})\.\s(?=\w{7})")
_FILLING = STOP_WORDS - {"am"} | {"annual", "de", "der", "des", "et", "fur", "la", "proc"}
_FILLING |= {"proceedings", "und"}
_TELLING_WORDS = 3


@lru_cache(maxsize=4096)
def same_venue(first: str, second: str) -> bool:
    return any(
        _stands_for(ours, theirs) or _stands_for(theirs, ours)
        for ours in _names(first)
        for theirs in _names(second)
    )


def _names(venue: str) -> list[list[str]]:
    """The whole name, its first part, and any acronym in it, without years and ordinals."""
    venue = venue[:_LONGEST_NAME]
    acronyms = [] if venue.isupper() else re.findall(r"[(,] ?([A-Z]{3,})\b|^([A-Z]{3,}) ?:", venue)
    texts = [venue, _ASIDE.split(fold(venue))[0], *map("".join, acronyms)]
    names = [
        [word for word in fold_words(text) if word not in _FILLING and not word[0].isdigit()]
        for text in texts
    ]
    return [name for name in names if name] or [[fold(venue)]]


def _stands_for(short: list[str], full: list[str]) -> bool:
    if len(short) == 1 and len(full) > 1:
        return _is_acronym(short[0], full) or _is_acronym(short[0], full[1:])
    # "Cancer" is not "Cancer Research", but a long name is often given with words left out.
    if len(short) != len(full) and len(short) < _TELLING_WORDS:
        return False
    words = iter(full)
    return all(any(_is_shortened(piece, word) for word in words) for piece in short)


def _is_shortened(short: str, word: str) -> bool:
    """As "j", "rehabil" and "natl" are."""
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def _is_acronym(short: str, words: list[str]) -> bool:
    """Whether it is the beginnings of the words, as "iclr" and "neurips" are."""
    rests = {short}
    for word in words:
        rests = {
            rest[length:]
            for rest in rests
            for length in range(1, min(len(rest), 4) + 1)
            if word.startswith(rest[:length])
        }
    return len(words) > 1 and "" in rests
