"""People's names for BibTeX, which cuts them into initials and labels byte by byte."""

import re
import unicodedata

from explorer.export.latex import escaped
from explorer.export.rows import one_line

AFTER_FAMILY_NAME = re.compile(r"(?: (?:[A-Z]\.?){1,3}| [JS]r\.?)$")  # "Smith JA", "King Jr."

_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u ",
    "\u0307": ".", "\u0308": '"', "\u030a": "r ", "\u030b": "H ", "\u030c": "v ", "\u0327": "c ",
}  # fmt: skip
_LETTERS = {
    "ł": "l", "Ł": "L", "ø": "o", "Ø": "O", "æ": "ae", "Æ": "AE", "œ": "oe", "ß": "ss", "ı": "i",
}  # fmt: skip
# What BibTeX would take for the end of a name, or reject.
_NOT_A_PERSON = re.compile(r"(?i:(?:^| )and(?: |$))|,.*,.*,|^[ ,-]|[,-]$|^others$|, [JS]r\.?$")
_WORD = re.compile(r"[^ ,]+")


def names_to_bibtex(names: list[str]) -> str:
    return " and ".join(_name(name) for name in map(one_line, names) if name)


def _name(name: str) -> str:
    if _NOT_A_PERSON.search(name) or ("," not in name and AFTER_FAMILY_NAME.search(name)):
        source = escaped(name)
        return f"{{{source}}}" if source == name and name.isascii() else _uncuttable(source)
    return _WORD.sub(lambda word: _word(word[0]), name)


def _word(word: str) -> str:
    source = escaped(word)
    letters = [letter if letter.isascii() else _as_command(letter) for letter in word]
    return "".join(letters) if source == word and all(letters) else _uncuttable(source)


def _as_command(letter: str) -> str:
    """`{\\'E}` for É, or the empty string where every LaTeX does not have one."""
    if letter in _LETTERS:
        return f"{{\\{_LETTERS[letter]}}}"
    decomposed = unicodedata.normalize("NFD", letter)
    base, accent = decomposed[0], decomposed[1:]
    if base.isascii() and base.isalpha() and accent in _ACCENTS:
        return f"{{\\{_ACCENTS[accent]}{base}}}"
    return ""


def _uncuttable(source: str) -> str:
    """A group that opens with a command counts as one letter."""
    return f"{{\\relax {source}}}"
