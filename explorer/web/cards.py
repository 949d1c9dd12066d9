"""Papers in the form that the page draws."""

from typing import TYPE_CHECKING, Any

from explorer.export.bylines import MOST_AUTHORS, has_model_summary, link_of, names_of, published_in
from explorer.export.rows import text_of
from explorer.paper import Paper
from explorer.results import Hit
from explorer.web.rich_text import rich

if TYPE_CHECKING:
    from explorer.tools.cite.citations import Citations

Card = dict[str, Any]

_OPENING_CHARACTERS = 400


def card(paper: Paper) -> Card:
    return {
        "id": paper.id,
        "label": paper.label,
        "title": rich(paper.label),
        "authors": names_of(paper, MOST_AUTHORS),
        "published": published_in(paper),
        "isSummary": has_model_summary(paper),
        "text": rich(paper.abstract[:_OPENING_CHARACTERS]),
    }


def hit_card(hit: Hit) -> Card:
    matched = {"text": rich(hit.passage, hit.highlights)} if hit.passage else {}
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
