"""Cite keys: the user's own where there is one, else one like `vaswani2017attention`."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from explorer.export.bibtex_names import AFTER_FAMILY_NAME
from explorer.export.rows import Row, label_of, text_of
from explorer.text.folding import fold, fold_words
from explorer.text.stopwords import STOP_WORDS

# What BibTeX and \cite cannot take in a key.
_USABLE_KEY = re.compile(r"[^\s,{}%#\\~\x00-\x1f\x7f]+")
_LONGEST_PART = 20


def cite_keys(rows: list[Row], taken: Iterable[str] = ()) -> list[str]:
    """A key for each row. No two, nor any in `taken`, differ only in case, as BibTeX demands."""
    used = {key.lower() for key in taken}
    own_keys = [_own_key(row) for row in rows]
    # The user's documents already cite these, so no made-up key may get to one first.
    reserved = {key.lower() for key in own_keys}
    candidates: dict[str, Iterator[str]] = {}
    keys = []
    for row, key in zip(rows, own_keys, strict=True):
        if not key or key.lower() in used:
            stem = key or _readable_key(row)
            key = next(
                candidate
                for candidate in candidates.setdefault(stem, _variants(stem))
                if candidate.lower() not in used and candidate.lower() not in reserved
            )
        used.add(key.lower())
        keys.append(key)
    return keys


def _own_key(row: Row) -> str:
    key = text_of(row["fields"].get("citation_key"))
    return key if _USABLE_KEY.fullmatch(key) else ""


def _readable_key(row: Row) -> str:
    family = _family_name(row["authors"][0]) if row["authors"] else ""
    words = (word for word in fold_words(label_of(row)) if word.isascii() and word[0].isalpha())
    word = next((word for word in words if len(word) > 1 and word not in STOP_WORDS), "")
    first, last = (family, word) if family else (word or "paper", "")
    return first[:_LONGEST_PART] + text_of(row["year"]) + last[:_LONGEST_PART]


def _family_name(name: str) -> str:
    family = name.partition(",")[0] if "," in name else AFTER_FAMILY_NAME.sub("", name)
    last_word = "".join(family.split()[-1:])
    return re.sub("[^a-z]", "", fold(last_word))


def _variants(stem: str) -> Iterator[str]:
    yield stem
    for number in count(2):
        yield f"{stem}-{number}"
