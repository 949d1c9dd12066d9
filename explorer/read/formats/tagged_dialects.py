"""What each format of tagged lines looks like, and which of its tags gives which field."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TaggedDialect:
    mark: str  # a pattern for a line that only this format has
    line: str  # a pattern for a tag, up to where its value begins
    start: str
    end: str | None
    # Each field's tags, best first. A tag that gives no field is kept under its own name.
    tags: dict[str, str]
    # The tags of which an untagged line is another item, and not the rest of the one before.
    one_a_line: str = ""


TAGGED_DIALECTS = {
    "MEDLINE": TaggedDialect(
        mark=r"PMID ?- *\d+\s*$",
        line=r"([A-Z][A-Z0-9]{1,3})(?:(?<=\w{4})|\s{1,2})[-–](?:\s|$)",
        start="PMID",
        end=None,
        tags={
            "id": "PMID", "pmid": "PMID", "title": "TI BTI TT", "abstract": "AB OAB",
            "authors": "FAU AU CN", "date": "DP", "venue": "JT TA BTI", "keywords": "OT",
            "mesh": "MH", "volume": "VI", "number": "IP", "pages": "PG", "language": "LA",
            "issn": "IS", "affiliations": "AD", "publication_type": "PT", "pmcid": "PMC",
        },
    ),
    "RIS": TaggedDialect(
        mark=r" *(?:TY\s{1,3}[-–]\s+\w|ER\s{1,3}-\s*$|(?:TI|T1|AB)  - )",
        line=r" {0,4}([A-Z][A-Z0-9])\s{1,3}[-–—](?:\s|$)",
        start="TY",
        end="ER",
        tags={
            "id": "ID", "title": "TI T1 CT BT ST", "abstract": "AB N2", "authors": "AU A1",
            "year": "PY Y1", "date": "DA", "venue": "T2 JF JO BT JA J2", "doi": "DO DI",
            "url": "UR L2 LK", "keywords": "KW", "volume": "VL", "number": "IS",
            "first_page": "SP", "last_page": "EP", "entry_type": "TY", "editor": "ED A2",
            "publisher": "PB", "address": "CY", "language": "LA", "issn": "SN", "notes": "N1",
            "affiliations": "AD", "database": "DB", "accession_number": "AN", "label": "LB",
        },
        one_a_line="AU A1 KW UR SN DB AD",
    ),
    "EndNote": TaggedDialect(
        mark=r"%0 [A-Z]|%T .*\n%[A-Z] ",
        line=r"%([^\s%])(?:\s|$)",
        start="0",
        end=None,
        tags={
            "id": "F", "title": "T", "abstract": "X", "authors": "A", "year": "D", "date": "8",
            "venue": "J B", "doi": "R", "url": "U", "keywords": "K", "volume": "V", "number": "N",
            "pages": "P", "entry_type": "0", "editor": "E", "publisher": "I", "address": "C",
            "language": "G", "issn": "@", "notes": "Z", "affiliations": "+", "database": "W",
            "accession_number": "M",
        },
        one_a_line="A K U",
    ),
    "Web of Science": TaggedDialect(
        mark=r"FN .*\n\s*VR |PT [A-Z]\s*\n\s*[A-Z][A-Z0-9] ",
        line=r"([A-Z][A-Z0-9])(?:\s|$)",
        start="PT",
        end="ER",
        tags={
            "id": "UT", "title": "TI", "abstract": "AB", "authors": "AF AU CA", "year": "PY EA",
            "venue": "SO", "doi": "DI", "keywords": "DE", "keywords_plus": "ID", "pmid": "PM",
            "volume": "VL", "number": "IS", "first_page": "BP", "last_page": "EP",
            "document_type": "DT", "language": "LA", "publisher": "PU", "issn": "SN",
            "times_cited": "TC", "categories": "WC", "affiliations": "C1", "references": "CR",
        },
        one_a_line="AU AF BA BE CA CR C1",
    ),
    "RefWorks": TaggedDialect(
        mark=r"RT [A-Z].*\n\s*[A-Z][A-Z0-9] ",
        line=r"([A-Z][A-Z0-9]|vo)(?:\s|$)",
        start="RT",
        end=None,
        tags={
            "id": "ID", "title": "T1", "abstract": "AB", "authors": "A1", "year": "YR",
            "venue": "JF JO T2", "doi": "DO", "url": "UL LK", "keywords": "K1", "volume": "VO vo",
            "number": "IS", "first_page": "SP", "last_page": "OP", "entry_type": "RT",
            "publisher": "PB", "language": "LA", "issn": "SN", "affiliations": "AD",
        },
    ),
}  # fmt: skip
