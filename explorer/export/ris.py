"""RIS, which Zotero, EndNote, Mendeley and the screening tools all import."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from explorer.export.entry_types import entry_type_of
from explorer.export.rows import Row, items_of, one_line, reference_of, text_of

_TAGS = {
    "id": "ID",
    "title": "TI",
    "abstract": "AB",
    "authors": "AU",
    "year": "PY",
    "venue": "T2",
    "doi": "DO",
    "url": "UR",
    "keywords": "KW",
    "volume": "VL",
    "number": "IS",
    "publisher": "PB",
    "language": "LA",
    "issn": "SN",
    "isbn": "SN",
    "date": "DA",
    "editor": "ED",
    "address": "CY",
    "affiliations": "AD",
    "database": "DB",
    "accession_number": "AN",
    "label": "LB",
    "note": "N1",
    "notes": "N1",
}
# RIS has no tag for these, and reference managers write them as notes.
_NOTE_LABELS = {"pmid": "PMID", "arxiv_id": "arXiv"}
_PAGE_RANGE = re.compile(r"(\w+)-(\w+)")


def write_papers(rows: Iterable[Row], stream: TextIO, fields: Sequence[str] | None) -> None:
    for row in rows:
        stream.write(f"TY  - {entry_type_of(row).ris}\n")
        stream.writelines(f"{tag}  - {one_line(text)}\n" for tag, text in _tagged(row, fields))
        stream.write("ER  - \n\n")


def _tagged(row: Row, fields: Sequence[str] | None) -> Iterator[tuple[str, str]]:
    for name, value in reference_of(row, fields).items():
        if name in _TAGS:
            yield from ((_TAGS[name], item) for item in items_of(value))
        elif name == "pages":
            ends = _PAGE_RANGE.fullmatch(text_of(value))
            yield from zip(("SP", "EP"), ends.groups() if ends else [text_of(value)], strict=False)
        elif fields or name in _NOTE_LABELS:  # a field asked for by name is never left out
            yield "N1", f"{_NOTE_LABELS.get(name, name)}: {text_of(value)}"
