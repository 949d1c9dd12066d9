"""BibTeX that compiles, whatever the papers hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO
from urllib.parse import quote

from explorer.export.bibtex_names import names_to_bibtex
from explorer.export.cite_keys import cite_keys
from explorer.export.entry_types import EntryType, entry_type_of
from explorer.export.latex import to_latex
from explorer.export.latex_fallbacks import fallbacks_for
from explorer.export.rows import Row, items_of, reference_of, text_of

_FIELD_NAME = re.compile(r"[a-z][a-z0-9_]*")
# The entry's first line holds two. A crossref to an entry that was not exported is an error.
_NOT_FIELDS = ("citation_key", "entry_type", "crossref")
# Styles print these as they are, so an escape would show.
_VERBATIM_FIELDS = ("url", "doi", "eprint")
_UNFIT_FOR_VERBATIM = re.compile(r"[{}\\\x00-\x1f\x7f]")
_NEVER_PRINTED = ("abstract", "keywords")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def write_papers(
    rows: Iterable[Row],
    stream: TextIO,
    fields: Sequence[str] | None = None,
    *,
    taken_keys: Iterable[str] = (),
) -> list[str]:
    """Write an entry for each paper, and return their keys, none of which is in `taken_keys`."""
    rows = list(rows)  # a key is free only if no later paper has it as its own
    keys = cite_keys(rows, taken_keys)
    defined: set[str] = set()
    for row, key in zip(rows, keys, strict=True):
        entry_type = entry_type_of(row)
        sources = dict(_sources(row, key, entry_type, fields))
        printed = "".join(source for name, source in sources.items() if name not in _NEVER_PRINTED)
        for definition in fallbacks_for(printed):
            if definition not in defined:
                defined.add(definition)
                stream.write(f"@preamble{{{{{definition}}}}}\n\n")
        lines = "".join(f"  {name} = {source},\n" for name, source in sources.items())
        stream.write(f"@{entry_type.bibtex}{{{key},\n{lines}}}\n\n")
    return keys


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
