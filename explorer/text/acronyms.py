"""Acronyms that a text defines, as in "reinforcement learning from human feedback (RLHF)"."""

import re
from collections.abc import Iterator

from explorer.text.folding import fold_words
from explorer.text.terms import stem_of

_BRACKETED = re.compile(r"\(([A-Za-z0-9]*[A-Z][a-z0-9]*[A-Z][A-Za-z0-9]*)\)")
_LONGEST = 10


def definitions(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each acronym's stem, with the stems of its long form."""
    for match in _BRACKETED.finditer(text):
        acronym = match[1].removesuffix("s").lower()
        if len(acronym) <= _LONGEST:
            before = fold_words(text[max(0, match.start() - 120) : match.start()])
            stems = list(filter(None, map(stem_of, _long_form(acronym, before))))
            if len(stems) > 1 and stem_of(acronym):
                yield stem_of(acronym), stems


def _long_form(acronym: str, before: list[str]) -> list[str]:
    """The fewest last words that begin with the first letter and hold the others in order."""
    for length in range(2, min(len(acronym) + 3, len(before)) + 1):
        words = before[-length:]
        letters = iter(" ".join(words))
        if words[0][0] == acronym[0] and all(letter in letters for letter in acronym):
            return words
    return []
