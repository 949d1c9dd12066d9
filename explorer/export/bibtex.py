"""BibTeX that compiles, whatever the papers hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO
from urllib.parse import quote

from explorer.export.entry_types import EntryType, entry_type_of
from explorer.export.latex import AFTER_FAMILY_NAME, fallbacks_for, names_to_bibtex, to_latex
from explorer.export.rows import Row, items_of, label_of, reference_of, text_of
from explorer.text.folding import fold, fold_words
from explorer.text.terms import STOP_WORDS

_FIELD_NAME = re.compile(r"[a-z][a-z0-9_]*")
# The entry's first line holds two. A crossref to an entry that was not exported is an error.
_NOT_FIELDS = ("citation_key", "entry_type", "crossref")
# Styles print these as they are, so an escape would show.
_VERBATIM_FIELDS = ("url", "doi", "eprint")
_UNFIT_FOR_VERBATIM = re.compile(r"[{}\\\x00-\x1f\x7f]")
_NEVER_PRINTED = ("abstract", "keywords")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# What BibTeX and \cite cannot take in a key.
_USABLE_KEY = re.compile(r"[^\s,{}%#\\~\x00-\x1f\x7f]+")
_LONGEST_PART = 20


def write_papers(
    rows: Iterable[Row],
    stream: TextIO,
    fields: Sequence[str] | None = None,
    *,
    taken_keys: Iterable[str] = (),
) -> None:
    """Write an entry for each paper, under a key that is not in `taken_keys`."""
    defined: set[str] = set()
    for key, row in cite_keys(rows, taken_keys):
        entry_type = entry_type_of(row)
        sources = dict(_sources(row, key, entry_type, fields))
        printed = "".join(source for name, source in sources.items() if name not in _NEVER_PRINTED)
        for definition in fallbacks_for(printed):
            if definition not in defined:
                defined.add(definition)
                stream.write(f"@preamble{{{{{definition}}}}}\n\n")
        lines = "".join(f"  {name} = {source},\n" for name, source in sources.items())
        stream.write(f"@{entry_type.bibtex}{{{key},\n{lines}}}\n\n")


def _sources(
    row: Row, key: str, entry_type: EntryType, fields: Sequence[str] | None
) -> Iterator[tuple[str, str]]:
    """Each BibTeX field's name and its value as written."""
    values = reference_of(row, fields)
    if values.get("id") == key:
        del values["id"]
    renamed = {"id": "paper_id", "authors": "author"}
    if "journal" not in values and entry_type.venue_field not in values:
        renamed["venue"] = entry_type.venue_field
    shadowed = {new for old, new in renamed.items() if old in values and new != old}
    for name, value in values.items():
        if _FIELD_NAME.fullmatch(name) and name not in _NOT_FIELDS and name not in shadowed:
            name = renamed.get(name, name)
            is_macro = name == "month" and value in _MONTHS  # the style spells those out
            yield name, value if is_macro else f"{{{_source(name, value)}}}"


def _source(name: str, value: object) -> str:
    if name in ("author", "editor"):
        return names_to_bibtex(items_of(value))
    if name in _VERBATIM_FIELDS:
        return _UNFIT_FOR_VERBATIM.sub(lambda unfit: quote(unfit[0]), text_of(value))
    text = text_of(value)
    if name == "keywords":
        keywords = items_of(value)
        # Commas are the custom; semicolons are for keywords that have commas in them.
        text = f"{text};" if any("," in keyword for keyword in keywords) else ", ".join(keywords)
    return to_latex(text, keep_capitals=name == "title")


def cite_keys(rows: Iterable[Row], taken: Iterable[str] = ()) -> Iterator[tuple[str, Row]]:
    """Each row with its key: the user's own, or else one like `vaswani2017attention`.

    No two, nor any in `taken`, differ only in case, as BibTeX demands.
    """
    used = {key.lower() for key in taken}
    # The user's documents already cite these, so no made-up key may get to one first.
    reserved = {_own_key(row).lower() for row in rows}
    repeats: dict[str, int] = {}  # the last number tried after each stem
    for row in rows:
        key = _own_key(row)
        if not key or key.lower() in used:
            key = stem = key or _readable_key(row)
            while key.lower() in used or key.lower() in reserved:
                repeats[stem] = repeats.get(stem, 1) + 1
                key = f"{stem}-{repeats[stem]}"
        used.add(key.lower())
        yield key, row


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
