"""Papers in the form that the page draws."""

from typing import TYPE_CHECKING, Any

from explorer.export.rows import text_of
from explorer.export.showing import has_model_summary, joined_names, link_of
from explorer.paper import Paper
from explorer.results import Hit
from explorer.web.rich_text import rich

if TYPE_CHECKING:
    from explorer.tools.cite.citations import Citations

Card = dict[str, Any]

_MOST_AUTHORS = 3
_OPENING_CHARACTERS = 400


def names_of(paper: Paper, most: int | None = None) -> str:
    names = paper.authors[:most]
    joined = joined_names(names)
    return f"{joined} et al." if len(names) < len(paper.authors) else joined


def card(paper: Paper) -> Card:
    venue, year = paper.venue or "", str(paper.year or "")
    return {
        "id": paper.id,
        "label": paper.label,
        "title": rich(paper.label),
        "authors": names_of(paper, _MOST_AUTHORS),
        "published": venue if year in venue else f"{venue} {year}".strip(),
        "isSummary": has_model_summary(paper),
        "text": rich(paper.abstract[:_OPENING_CHARACTERS]),
    }


def hit_card(hit: Hit) -> Card:
    matched = {"text": rich(hit.passage, hit._marks)} if hit.passage else {}
    return card(hit.paper) | matched | {"similarity": hit.similarity, "close": hit.close}


def full_card(paper: Paper) -> Card:
    facts = {"id": paper.id, "aliases": paper.aliases, "doi": paper.doi} | paper.fields
    return card(paper) | {
        "authors": names_of(paper),
        "text": rich(paper.abstract),
        "link": link_of(paper),
        "facts": [[name, text] for name, value in facts.items() if (text := text_of(value))],
    }


def draft_report(report: "Citations") -> Card:
    passages = [
        {
            "text": rich(passage.text),
            "line": passage.line,
            "cards": [hit_card(hit) | {"cited": hit.cited} for hit in passage.results],
        }
        for passage in report.passages
    ]
    missing = [
        hit_card(hit) | {"lines": sorted({passage.line for passage in hit.passages})}
        for hit in report.missing
    ]
    return {"passages": passages, "missing": missing}
