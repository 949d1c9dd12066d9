"""Formats with one tagged field a line: RIS, MEDLINE, EndNote, RefWorks and Web of Science."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from explorer.read.formats.columns import rename
from explorer.read.formats.document import TextDocument
from explorer.read.record import MAX_RECORD_CHARACTERS, TOO_LARGE, Broken, Entry, Record
from explorer.text.author_lists import split_authors
from explorer.text.identifiers import parse_doi

_FILE_TAGS = ("FN", "VR", "EF")
_NO_END = "the last record has no ER line, so the file may be cut short; export it again"


@dataclass(frozen=True)
class _Dialect:
    """What a format looks like, and which of its tags gives which field."""

    mark: str  # a pattern for a line that only this format has
    line: str  # a pattern for a tag, up to where its value begins
    start: str
    end: str | None
    # Each field's tags, best first. A tag that gives no field is kept under its own name.
    tags: dict[str, str]
    # The tags of which an untagged line is another item, and not the rest of the one before.
    one_a_line: str = ""


_DIALECTS = {
    "MEDLINE": _Dialect(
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
    "RIS": _Dialect(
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
    "EndNote": _Dialect(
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
    "Web of Science": _Dialect(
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
    "RefWorks": _Dialect(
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


@dataclass
class _Tagged:
    """One record's values by tag. Each value is the lines over which it was wrapped."""

    line: int
    values: dict[str, list[list[str]]] = field(default_factory=dict)
    characters: int = 0


def read(document: TextDocument) -> Iterator[Entry]:
    dialect = dialect_of(document)
    assert dialect, "only a recognised document is read"
    named_tags = [column.lstrip("%").upper() for column in document.columns.values()]
    for record in _records(document, dialect):
        if isinstance(record, Broken):
            yield record
        elif record.characters > MAX_RECORD_CHARACTERS:
            yield Broken(TOO_LARGE, record.line)
        else:
            values = {tag: [" ".join(v) for v in items] for tag, items in record.values.items()}
            named = {tag: values.pop(tag) for tag in named_tags if tag in values}
            yield Record(rename(_fields(values, dialect) | named, document.columns), record.line)


def dialect_of(document: TextDocument) -> _Dialect | None:
    found = [
        (mark.start(), dialect)
        for dialect in _DIALECTS.values()
        if (mark := re.search(f"^(?:{dialect.mark})", document.head, re.M))
    ]
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _records(document: TextDocument, dialect: _Dialect) -> Iterator[_Tagged | Broken]:
    tagged_line = re.compile(dialect.line)
    title_tag = dialect.tags["title"].split()[0]
    one_a_line = dialect.one_a_line.split()
    record: _Tagged | None = None
    tag, after_gap = "", False
    for number, line in enumerate(document.lines(), 1):
        match = tagged_line.match(line)
        text = line[match.end() if match else 0 :].strip()
        if match:
            tag = match[1]
            # A second title means that the lines between two records are lost.
            if record and (
                tag in (dialect.start, dialect.end)
                or (tag == title_tag and tag in record.values and not dialect.end)
                or (after_gap and dialect.start not in record.values and not dialect.end)
            ):
                yield record
                record = None
            if tag == dialect.end or (tag in _FILE_TAGS and not record):
                continue
            record = record or _Tagged(number)
        after_gap = not match and not text
        if record and not after_gap:
            record.characters += len(line)
            if record.characters <= MAX_RECORD_CHARACTERS:
                items = record.values.setdefault(tag, [])
                if match or tag in one_a_line:
                    items.append([])
                items[-1].append(text)
    if record:
        yield record
        if dialect.end:
            yield Broken(_NO_END, record.line)


def _fields(values: dict[str, list[str]], dialect: _Dialect) -> dict[str, object]:
    values = {tag: kept for tag, items in values.items() if (kept := [*filter(str.strip, items)])}
    chosen = {
        name: next((tag for tag in tags.split() if tag in values), "")
        for name, tags in dialect.tags.items()
    }
    lists = {name: values[tag] for name, tag in chosen.items() if tag}
    lists |= {f"tag_{tag}": items for tag, items in values.items() if tag not in chosen.values()}
    fields: dict[str, object] = {
        name: items[0] if len(items) == 1 else items for name, items in lists.items()
    }
    if len(titles := lists.get("title", [])) > 1:
        fields |= {"title": titles[0], "other_titles": titles[1:]}
    if "abstract" in lists:
        fields["abstract"] = " ".join(lists["abstract"])
    if "authors" in lists:
        fields["authors"] = [
            name
            for line in lists["authors"]
            for name in (split_authors(line) if ";" in line else [line])
        ]
    if len(keywords := lists.get("keywords", [])) == 1 and not re.search("[;；]", keywords[0]):
        fields["keywords"] = keywords
    if "doi" not in fields:
        links = (text for tag in ("LID", "AID", "L3", "M3") for text in values.get(tag, []))
        fields["doi"] = next(
            filter(None, (parse_doi(t.removesuffix(" [doi]")) for t in links)), None
        )
    return fields
