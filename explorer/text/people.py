"""People's names, whichever way round they are written."""

from explorer.text.folding import fold_words
from explorer.text.terms import is_cjk

_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
_RESPELLINGS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "'": "", "’": ""})


def name_parts(name: str) -> list[str]:
    """The folded words of a name, the surname's last word first."""
    surname, comma, given = name.partition(",")
    if not comma:
        front, _, last = name.rpartition(" ")
        # "Hinton GE", as medical databases write it.
        if front and len(last) <= 3 and last.isupper() and not front.isupper():
            surname, given = front, " ".join(last)
    words = [word for word in fold_words(f"{given} {surname}") if word not in _SUFFIXES]
    return words[-1:] + words[:-1]


def author_terms(name: str) -> set[str]:
    """Index terms such as "hinton|geoffrey|e|", which a surname finds by prefix."""
    is_plain = name.isascii() and "'" not in name
    spellings = {name} if is_plain else {name, name.translate(_RESPELLINGS)}
    if is_cjk(name):
        spellings.add(name.replace(" ", ""))
    return {"|".join(name_parts(spelling)) + "|" for spelling in spellings}
