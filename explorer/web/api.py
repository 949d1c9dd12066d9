"""What each route answers."""

import io
from collections.abc import Sequence
from typing import cast

from starlette.responses import Response

from explorer.errors import UsageError
from explorer.export import encoding_and_newline, write_rows
from explorer.export.rows import Rows
from explorer.library import Library
from explorer.paper import Paper
from explorer.search.choices import Mode
from explorer.web import cards
from explorer.web.protocol import (
    MOST_DRAFT_CHARACTERS,
    MOST_EXAMPLES,
    MOST_PAPERS,
    MOST_REGION,
    MOST_RESULTS,
    Asked,
)
from explorer.web.rich_text import rich

_NEIGHBOURS = 6
_EXPORT_FORMATS = ("bibtex", "ris", "csv")
_NO_BIBLIOGRAPHY = (
    "The page reads no .bib file, so papers cited by key may be shown as not cited. "
    "To have it read, run: paper-explorer cite FILE"
)


# Public: each gives the object that its command gives with `--json`


def search(library: Library, asked: Asked) -> object:
    query = asked.text("q")
    found = library.search(query, limit=asked.limit(), where=asked.where(), mode=_mode(asked))
    return found.to_dict()


def related(library: Library, asked: Asked) -> object:
    found = library.related(
        *asked.texts("paper", MOST_EXAMPLES) or [asked.text("paper")],
        unlike=asked.texts("not", MOST_EXAMPLES),
        limit=asked.limit(),
        where=asked.where(),
        mode=_mode(asked),
    )
    return found.to_dict()


def info(library: Library, _: Asked) -> object:
    return library.info().to_dict()


# Private to the page


def listing(library: Library, asked: Asked) -> object:
    """Hits for a query or for examples; with neither, the papers themselves."""
    query, limit, where = asked.text("q", ""), asked.limit(), _conditions(asked)
    like, unlike = (asked.texts(name, MOST_EXAMPLES) for name in ("like", "unlike"))
    if not (query or like):
        papers = library.papers(where=where, limit=limit)
        return {"cards": list(map(cards.card, papers)), "notes": _told(papers.notes, asked)}
    if like:  # liked papers take the query's place
        hits = library.related(*like, unlike=unlike, limit=limit, where=where)
    else:
        hits = library.search(query, unlike=unlike, limit=limit, where=where)
    return {
        "cards": list(map(cards.hit_card, hits)),
        "notes": _told(hits.notes, asked),
        "nothingClose": hits.nothing_close,
        "examples": list(map(cards.card, _papers(library, like + unlike))),
    }


def facets(library: Library, asked: Asked) -> object:
    found = library.filter_counts(where=_conditions(asked))
    return found.to_dict() | {
        "notes": _told(found.notes, asked),
        "library": str(library.path),
        "limits": {"results": MOST_RESULTS, "papers": MOST_PAPERS, "region": MOST_REGION},
    }


def paper(library: Library, asked: Asked) -> object:
    shown = library.show(asked.text("paper"), limit=_NEIGHBOURS)
    return {
        "paper": cards.full_card(shown.paper),
        "neighbours": list(map(cards.hit_card, shown.related)),
        "notes": shown.notes,
    }


def why_related(library: Library, asked: Asked) -> object:
    compared = library.compare(asked.text("paper"), asked.text("neighbour"))
    pairs = [{"here": rich(p.first), "there": rich(p.second)} for p in compared.sentences]
    return {"sentences": pairs[0] if pairs else None, "shared": compared.shared}


def picked(library: Library, asked: Asked) -> object:
    return {"cards": list(map(cards.card, _papers(library, asked.texts("ids", MOST_PAPERS))))}


def export(library: Library, asked: Asked) -> Response:
    form = asked.text("format")
    if form not in _EXPORT_FORMATS:
        raise UsageError(f"Cannot export as {form}. Choose from: {', '.join(_EXPORT_FORMATS)}.")
    papers = _papers(library, asked.texts("ids", MOST_PAPERS))
    encoding, newline = encoding_and_newline(form)
    stream = io.StringIO(newline=newline)
    write_rows(Rows(papers), form, stream)
    return Response(stream.getvalue().encode(encoding), media_type="application/octet-stream")


def cite(library: Library, asked: Asked) -> object:
    draft = asked.text("draft")
    if len(draft) > MOST_DRAFT_CHARACTERS:
        raise UsageError(
            f"The draft has {len(draft):,} characters, and the page takes "
            f"{MOST_DRAFT_CHARACTERS:,}. Paste a part, or run: paper-explorer cite FILE"
        )
    report = library.cite(text=draft, where=_conditions(asked))
    # The page has no --bib to follow such advice with.
    notes = dict.fromkeys(_NO_BIBLIOGRAPHY if "--bib" in note else note for note in report.notes)
    return cards.draft_report(report) | {"notes": _told(list(notes), asked)}


def _mode(asked: Asked) -> Mode:
    return cast(Mode, asked.text("mode", "hybrid"))  # the library refuses any other


def _papers(library: Library, ids: Sequence[str]) -> list[Paper]:
    """Those that are still in the library, in the order given."""
    found = {paper.id: paper for paper in library.papers(where=_any_of(ids))} if ids else {}
    return [found[name] for name in ids if name in found]


def _conditions(asked: Asked) -> list[str]:
    return asked.where() + _region(asked)


def _region(asked: Asked) -> list[str]:
    ids = asked.texts("region", MOST_REGION)
    if "region" in asked and not ids:
        raise UsageError("No paper lies in the selected region. Clear it, or select another.")
    return _any_of(ids)


def _any_of(ids: Sequence[str]) -> list[str]:
    return [f"id={name}" for name in ids]


def _told(notes: Sequence[str], asked: Asked) -> list[str]:
    """The notes, without the conditions that stand for a region: the user never wrote those."""
    if not (region := _region(asked)):
        return list(notes)
    return [
        note.replace(" and ".join(region), "the selected region")
        for note in notes
        if not note.startswith("No paper has id=")
    ]
