"""The kind of publication that a paper is, in BibTeX's words and in those of RIS."""

import re
from dataclasses import dataclass

from explorer.export.rows import Row, text_of
from explorer.text.folding import squash


@dataclass(frozen=True)
class EntryType:
    bibtex: str
    ris: str
    venue_field: str = "venue"  # BibTeX has a field of its own for it only in some types
    other_names: str = ""  # those of Zotero, CSL and EndNote, squashed


_ARTICLE = EntryType("article", "JOUR", "journal", "journalarticle articlejournal")
_CONFERENCE_PAPER = EntryType(
    "inproceedings", "CPAPER", "booktitle", "conferencepaper paperconference"
)
_OTHER = EntryType("misc", "GEN", other_names="document")
_TYPES = (
    _ARTICLE,
    _CONFERENCE_PAPER,
    _OTHER,
    EntryType("book", "BOOK", "booktitle"),
    EntryType("incollection", "CHAP", "booktitle", "booksection chapter"),
    EntryType("inbook", "CHAP", "booktitle"),
    EntryType("conference", "CPAPER", "booktitle"),
    EntryType("proceedings", "CONF", "booktitle"),
    EntryType("phdthesis", "THES"),
    EntryType("mastersthesis", "THES"),
    EntryType("thesis", "THES"),
    EntryType("techreport", "RPRT"),
    EntryType("report", "RPRT"),
    EntryType("unpublished", "UNPB", other_names="manuscript"),
    EntryType("online", "ELEC", other_names="webpage"),
    EntryType("dataset", "DATA"),
    EntryType("software", "COMP", other_names="computerprogram"),
    EntryType("patent", "PAT"),
)
_BY_NAME = {
    name: entry_type
    for entry_type in reversed(_TYPES)
    for name in (entry_type.bibtex, entry_type.ris.lower(), *entry_type.other_names.split())
} | {"conf": _CONFERENCE_PAPER}  # exports use it for papers, though it means a whole volume
_BIBTEX_TYPE = re.compile(r"(?!(?:comment|preamble|string)$)[a-z]+")
_CONFERENCE = re.compile(
    r"(?i:proceedings|conference|symposium|workshop|meeting)|^(?!\w*(?i:rxiv))\w+[A-Z]"
)


def entry_type_of(row: Row) -> EntryType:
    """The type that the source gave, or else the one that the venue suggests."""
    fields = row["fields"]
    given = text_of(fields.get("entry_type"))
    if known := _BY_NAME.get(squash(given)):
        return known
    if "citation_key" in fields and _BIBTEX_TYPE.fullmatch(given):  # BibLaTeX has dozens more
        return EntryType(given, _OTHER.ris)
    venue = row["venue"] or ""
    if not venue:
        return _OTHER
    # An acronym is a conference (ICLR) unless it comes in volumes (JAMA) or holds preprints.
    in_volumes = "volume" in fields or "pmid" in fields
    return _CONFERENCE_PAPER if _CONFERENCE.search(venue) and not in_volumes else _ARTICLE
