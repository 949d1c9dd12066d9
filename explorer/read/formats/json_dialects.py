"""The shapes in which services and reference managers write a paper as JSON."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from explorer.read.formats.columns import NO_COLUMNS, rename
from explorer.read.record import plain_record
from explorer.text.identifiers import parse_openreview_id, year_in

Values = dict[str, Any]


@dataclass(frozen=True)
class Dialect:
    """Where one producer puts the fields that a column name alone does not give away."""

    # A record is of this dialect if it has all the keys of any one of these groups.
    marks: tuple[str, ...]
    # For each field a function, or dotted paths of which the first that holds a value is taken.
    fields: Mapping[str, str | Callable[[Values], object]] = field(default_factory=dict)
    # An object whose members are the paper's, and the keys that say nothing more about it.
    lift: str = ""
    omit: str = ""


def standardise(
    values: Mapping[str, object], columns: Mapping[str, str] = NO_COLUMNS
) -> dict[str, object]:
    """One record of any known dialect, in JSON types and with the standard field names."""
    return rename(translate(plain_record(values)), columns)


def translate(record: Values) -> Values:
    """The record with its dialect's nested and encoded fields brought to the top."""
    for marks, dialect in _BY_MARKS:
        if marks <= record.keys() and isinstance(record.get(dialect.lift, {}), dict):
            record = _apply(dialect, record)
    return record


def _apply(dialect: Dialect, record: Values) -> Values:
    rest = dict(record)
    for name, value in rest.pop(dialect.lift, {}).items():
        # OpenReview v2 wraps each value.
        rest[name] = value["value"] if isinstance(value, dict) and "value" in value else value
    found: Values = {}
    used = dialect.omit.split()
    for name, place in dialect.fields.items():
        if callable(place):
            found[name] = place(rest)
        elif path := next((path for path in place.split() if _at(rest, path)), None):
            found[name] = _at(rest, path)
            used.append(path)
    kept = {name: value for name, value in rest.items() if name not in used}
    return kept | {name: value for name, value in found.items() if value}


def _at(value: Any, path: str) -> Any:
    """The value at a dotted path. A number picks from a list; a name maps over one."""
    for step in path.split("."):
        if isinstance(value, dict):
            value = value.get(step)
        elif not isinstance(value, list):
            return None
        elif step.isdigit():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = [item[step] for item in value if isinstance(item, dict) and item.get(step)]
    return value


def _items(record: Values, path: str) -> list[Any]:
    value = _at(record, path)
    return value if isinstance(value, list) else []


def _csl_date(record: Values) -> str:
    for name in ("issued", "published", "published-print", "published-online"):
        parts = _items(record, f"{name}.date-parts.0") or _items(record, f"{name}.date-parts")
        if any(parts):
            return "-".join(str(part).zfill(2) for part in parts if part)
        written = _at(record, f"{name}.raw") or _at(record, f"{name}.literal") or record.get(name)
        if isinstance(written, str | int):
            return str(written)
    return ""


def _uninverted_abstract(record: Values) -> str:
    index = record.get("abstract_inverted_index")
    words = {
        position: word
        for word, positions in (index.items() if isinstance(index, dict) else ())
        if isinstance(positions, list)
        for position in positions
        if isinstance(position, int)
    }
    return " ".join(words[position] for position in sorted(words))


def _last_segment(path: str) -> Callable[[Values], str]:
    return lambda record: str(_at(record, path) or "").rstrip("/").rpartition("/")[2]


def _openreview_year(note: Values) -> int | None:
    # A conference's papers are submitted in the year before it, so its name comes first.
    for path in ("year", "venueid", "invitation", "invitations.0"):
        if year := year_in(_at(note, path)):
            return year
    milliseconds = note.get("pdate") or note.get("cdate") or note.get("tcdate")
    if isinstance(milliseconds, int) and 0 < milliseconds < 1e13:
        return (date(1970, 1, 1) + timedelta(milliseconds=milliseconds)).year
    return None


def _openreview_decision(note: Values) -> object:
    for path in ("details.directReplies", "details.replies", "notes"):
        for decision in _items(note, f"{path}.content.decision"):
            return _at(decision, "value") or decision
    return note.get("decision") or _tier(note.get("venue"))


def _openreview_doi(note: Values) -> str | None:
    return next((i[4:] for i in _items(note, "externalIds") if str(i).startswith("doi:")), None)


def _tier(text: object) -> str | None:
    """A conference's tier in one word: "Accept (Oral)" and "ICLR 2025 Oral" are both "oral"."""
    match = re.search(r"\b(oral|spotlight|highlight|poster)\b", str(text), re.I)
    return match[1].lower() if match else None


def _event_decision(row: Values) -> object:
    if _tier(row.get("eventtype")) == "oral":
        return "oral"
    return _tier(row.get("decision")) or row.get("decision") or _tier(row.get("eventtype"))


def _kaggle_authors(record: Values) -> list[str]:
    names = (name for name in _items(record, "authors_parsed") if isinstance(name, list))
    # Each is family name, given names, suffix, and then affiliations.
    return [" ".join(map(str, [*name[1:2], *name[:1], *name[2:3]])) for name in names]


def _zotero_authors(item: Values) -> list[object]:
    creators = _items(item, "creators")
    return [person for person in creators if _at(person, "creatorType") == "author"] or creators


def _source_fields(paper: Values) -> object:
    fields = paper["fields"]
    if not isinstance(fields, dict):
        return fields
    # These two describe the library that wrote the file.
    return {name: value for name, value in fields.items() if name not in ("source", "added")}


# Every dialect that fits applies, in this order: a wrapper comes before what it wraps.
_DIALECTS = {
    "our own paper": Dialect(("fields aliases",), {"fields": _source_fields}, omit="fields"),
    "our own hit": Dialect(
        ("passage close similarity score",),
        omit="passage close similarity score because because_title interest explanation cited",
    ),
    "Semantic Scholar citation": Dialect(("citingPaper",), lift="citingPaper"),
    "Semantic Scholar reference": Dialect(("citedPaper",), lift="citedPaper"),
    "Zotero API reply": Dialect(("library data key",), lift="data", omit="library links meta"),
    "Zotero item": Dialect(
        ("itemType",),
        {"authors": _zotero_authors, "keywords": "tags.tag", "entry_type": "itemType"},
        omit="creators tags relations version",
    ),
    "OpenReview note": Dialect(
        ("forum content", "invitation content", "invitations content"),
        {
            "year": _openreview_year,
            "decision": _openreview_decision,
            "doi": _openreview_doi,
            "url": lambda note: note.get("id") and f"https://openreview.net/forum?id={note['id']}",
            "tldr": "TL;DR TLDR",
            "submission_number": "number",
        },
        lift="content",
        omit="readers nonreaders writers signatures details revisions notes",
    ),
    "OpenAlex work": Dialect(
        ("authorships", "abstract_inverted_index", "primary_location"),
        {
            "id": _last_segment("id"),
            "title": "title display_name",
            "abstract": _uninverted_abstract,
            "authors": "authorships.author.display_name authorships.raw_author_name",
            "institutions": lambda work: [
                name
                for authorship in _items(work, "authorships")
                for name in _items(authorship, "institutions.display_name")
            ],
            "venue": "primary_location.source.display_name primary_location.raw_source_name",
            "url": "primary_location.landing_page_url ids.openalex",
            "pmid": _last_segment("ids.pmid"),
            "keywords": "keywords.display_name",
            "topics": "topics.display_name",
            "concepts": "concepts.display_name",
            "mesh": "mesh.descriptor_name",
            "volume": "biblio.volume",
            "number": "biblio.issue",
            "first_page": "biblio.first_page",
            "last_page": "biblio.last_page",
        },
        omit="abstract_inverted_index authorships biblio display_name primary_location locations "
        "best_oa_location counts_by_year",
    ),
    "Semantic Scholar paper": Dialect(
        ("paperId",),
        {
            "doi": "externalIds.DOI",
            "arxiv_id": "externalIds.ArXiv",
            "pmid": "externalIds.PubMed",
            "venue": "venue journal.name",
            "volume": "journal.volume",
            "pages": "journal.pages",
            "tldr": "tldr.text",
        },
        omit="embedding citations references",
    ),
    "Crossref work": Dialect(("DOI reference-count", "DOI member"), omit="reference"),
    "CSL item": Dialect(
        ("issued", "container-title", "citation-key", "DOI type"),
        {
            "date": _csl_date,
            "title": "title.0",
            "venue": "container-title.0 container-title event-title",
            "pages": "page",
            "entry_type": "type",
        },
        omit="issued",
    ),
    "arXiv snapshot row": Dialect(
        ("authors_parsed", "submitter categories versions"),
        {
            "authors": _kaggle_authors,
            "arxiv_id": lambda row: row.get("id"),
            "url": lambda row: row.get("id") and f"https://arxiv.org/abs/{row['id']}",
            "year": lambda row: year_in(_at(row, "versions.0.created") or row.get("update_date")),
            "categories": lambda row: (
                _items(row, "categories") or str(row.get("categories") or "").split()
            ),
        },
        omit="authors_parsed",
    ),
    "conference site row": Dialect(
        ("eventtype name", "virtualsite_url name"),
        {
            "id": lambda row: parse_openreview_id(str(row.get("paper_url"))),
            "title": "name",
            "url": "paper_url",
            "year": lambda row: year_in(str(row.get("virtualsite_url")).rpartition("/")[0]),
            "decision": _event_decision,
            "area": "topic",
        },
        omit="eventmedia children children_ids related_events related_events_ids",
    ),
    "Paper Copilot row": Dialect(
        ("status track site",),
        {"decision": lambda row: _tier(row.get("status")) or row.get("status")},
    ),
}
_BY_MARKS = [
    (frozenset(marks.split()), dialect) for dialect in _DIALECTS.values() for marks in dialect.marks
]
