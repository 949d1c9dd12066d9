"""Papers and hits, laid out for a person."""

from explorer.cli.terminal import Page, columns_of, safe, shortened
from explorer.export.bylines import (
    MOST_AUTHORS,
    has_model_summary,
    joined_names,
    link_of,
    published_in,
)
from explorer.export.rows import text_of
from explorer.paper import Paper
from explorer.results import Hit, Pairs, Results, Shown
from explorer.text.wording import counted
from explorer.tools.listing import PaperStream

_PASSAGE_LINES = 3
_WIDEST_COLUMN = 20  # of ids, or of fields' names
_DOT = " · "
# Private characters, which hold the place of a mark while a passage is wrapped.
_OPEN, _SHUT = "\ue000", "\ue001"


def draw_results(page: Page, results: Results) -> None:
    if not results:
        page.line("No papers found.")
        return
    if results.interests:
        page.line(page.styled("Yours  Shown  Interest", "bold"))
        for interest in results.interests:
            page.paragraph(interest.name, f"{interest.papers:>5}  {interest.results:>5}  ")
        page.line()
    if results.nothing_close:
        page.paragraph("Nothing is close. These are only the nearest papers.", style="yellow")
        page.line()
    digits = len(str(len(results)))
    for place, hit in enumerate(results):
        if place:
            page.line()
        if place and results[place - 1].close and not hit.close:
            rule = "── less close ".ljust(page.width, "─")
            page.line(page.styled(rule, "dim") + "\n")
        draw_hit(page, hit, f"{place + 1:>{digits}}. ")


def draw_papers(page: Page, papers: PaperStream) -> None:
    id_width = min(max(map(columns_of, papers.ids()), default=0), _WIDEST_COLUMN)
    for paper in papers:
        year = f" ({paper.year})" if paper.year else ""
        lead = _column(paper.id, id_width)
        if columns_of(paper.id) > id_width:
            page.line(safe(paper.id))
            lead = _column("", id_width)
        page.paragraph(paper.label + year, lead)


def draw_pairs(page: Page, pairs: Pairs) -> None:
    for place, pair in enumerate(pairs.distinct()):
        if place:
            page.line()
        _draw_briefly(page, pair.similarity, pair.paper, pairs.paper_labels[pair.paper])
        _draw_briefly(page, None, pair.related, pairs.paper_labels[pair.related])
    if not pairs:
        page.line("No pairs found.")


def draw_shown(page: Page, shown: Shown) -> None:
    paper = shown.paper
    page.paragraph(paper.label, style="bold")
    if paper.authors:
        page.paragraph("; ".join(paper.authors))
    if paper.abstract:
        page.line()
        page.paragraph(paper.abstract)
    page.line()
    facts = {
        name: getattr(paper, name) for name in ("id", "aliases", "venue", "year", "doi", "url")
    }
    facts = {name: text_of(value) for name, value in (facts | paper.fields).items()}
    width = min(max(columns_of(name) for name, text in facts.items() if text), _WIDEST_COLUMN)
    for name, text in facts.items():
        lead = _column(name, width)
        if name in ("id", "doi", "url") and text:
            page.line(lead + safe(text))
        elif text:
            page.paragraph(text, lead)
    if shown.related:
        page.line("\n" + page.styled("Nearest papers", "bold"))
        for hit in shown.related:
            _draw_briefly(page, hit.similarity, hit.paper.id, hit.paper.label)


def _column(text: str, width: int) -> str:
    return safe(text) + " " * max(width - columns_of(text), 0) + "  "


def _draw_briefly(page: Page, similarity: float | None, paper: str, label: str) -> None:
    lead = "" if similarity is None else f"{similarity:.2f}"
    room = max(page.width - columns_of(paper) - 8, 20)
    page.line(f"{lead:<6}{page.styled(safe(paper), 'cyan')}  {shortened(label, room)}")


def draw_hit(page: Page, hit: Hit, lead: str) -> None:
    paper, indent = hit.paper, " " * len(lead)
    page.paragraph(paper.label, lead, "bold")
    if byline := _byline(paper):
        page.paragraph(byline, indent, "dim")
    if hit.passage:
        page.hanging(passage_lines(page, hit, indent), indent)
    if hit.because_title:
        room = page.width - len(indent) - len("like: ")
        page.line(f"{indent}like: {page.styled(shortened(hit.because_title, room), 'dim')}")
    if hit.interest:
        page.paragraph(hit.interest, f"{indent}interest: ", "dim")
    facts = [] if hit.similarity is None else [f"similarity {hit.similarity:.2f}"]
    facts += ["model-written summary"] if has_model_summary(paper) else []
    link = safe(link_of(paper) or "")
    # An id or a link that is broken across lines cannot be copied or clicked.
    if link and columns_of(indent + _DOT.join([paper.id, *facts, link])) <= page.width:
        facts, link = [*facts, link], ""
    rest = safe("".join(_DOT + fact for fact in facts))
    page.line(indent + page.styled(safe(paper.id), "cyan") + page.styled(rest, "dim"))
    if link:
        page.line(indent + page.styled(link, "dim"))
    if hit.explanation:
        parts = " + ".join(f"{name} {part:.2f}" for name, part in hit.explanation.parts.items())
        page.paragraph(f"{hit.score:.2f} = {parts}", f"{indent}score  ")
        if terms := hit.explanation.terms:
            page.paragraph(", ".join(f"{t} {s:.2f}" for t, s in terms.items()), f"{indent}words  ")


def _byline(paper: Paper) -> str:
    names = paper.authors[:MOST_AUTHORS]
    authors = joined_names(names)
    if more := len(paper.authors) - len(names):
        authors += f" and {counted(more, 'other')}"
    return _DOT.join(filter(None, [authors, published_in(paper)]))


def passage_lines(page: Page, hit: Hit, indent: str) -> list[str]:
    """The matching words are in colour, or else between asterisks."""
    text = hit.passage.replace(_OPEN, " ").replace(_SHUT, " ")
    for start, end in reversed(hit.highlights):
        text = f"{text[:start]}{_OPEN}{text[start:end]}{_SHUT}{text[end:]}"
    lines = page.fitted(text, indent + "  ")
    # Of a long sentence, show the part where the matches begin.
    first = next((number for number, line in enumerate(lines) if _OPEN in line), 0)
    start = max(0, min(first, len(lines) - _PASSAGE_LINES))
    shown = lines[start : start + _PASSAGE_LINES]
    shown[0] = "…" * (start > 0) + shown[0]
    shown[-1] += "…" * (start + _PASSAGE_LINES < len(lines))
    opening, closing = page.styled(" ", "yellow").split(" ") if page.in_colour else ("*", "*")
    return [line.replace(_OPEN, opening).replace(_SHUT, closing) for line in shown]
