"""The report on a draft, laid out for its author."""

from explorer.cli.paper_views import draw_hit, passage_lines
from explorer.cli.terminal import Page, columns_of, safe, shortened
from explorer.text.wording import counted
from explorer.tools.cite.citations import Citations, Missing, Passage, Suggestion

_QUOTED_LINES = 4
_MOST_PLACES = 4
_SCREENFUL = 5  # passages
_MARK_WIDTH = len("  not cited  ")


def draw_citations(page: Page, citations: Citations) -> None:
    matched = [passage for passage in citations.passages if passage.results]
    if citations.missing:
        _draw_rule(page, "Not cited, and most worth a look")
    elif matched:
        page.paragraph("The draft cites the closest papers that the library has.")
        page.line()
    for number, hit in enumerate(citations.missing, 1):
        _draw_missing(page, hit, f"{number:>{len(str(len(citations.missing)))}}. ")
    if matched:
        _draw_rule(page, "Passage by passage")
    introduced = {hit.paper.id for hit in citations.missing}
    for passage in matched:
        _draw_passage(page, passage, introduced)
    checked = counted(len(citations.passages), "passage")
    ending = f"Checked {checked}, and found close papers for {len(matched):,}."
    if citations.missing and len(matched) > _SCREENFUL:
        ending += " The papers most worth a look are at the top."
    page.paragraph(ending, style="dim")


def _draw_rule(page: Page, heading: str) -> None:
    page.line(page.styled(f"── {heading} ".ljust(page.width, "─"), "bold") + "\n")


def _draw_missing(page: Page, hit: Missing, lead: str) -> None:
    indent, (best, *others) = " " * len(lead), hit.passages
    draw_hit(page, hit, lead)
    if hit._is_named:
        page.paragraph("The draft uses its name.", indent, "yellow")
    if hit.key:
        page.paragraph(f"Already in your bibliography, as {hit.key}.", indent, "yellow")
    _draw_quoted(page, f"For {best._place}: “{best.text}”", indent)
    if others:
        places = "; ".join(str(passage._place) for passage in others[:_MOST_PLACES])
        more = f"; and {len(others) - _MOST_PLACES} more" if len(others) > _MOST_PLACES else ""
        page.paragraph(f"Also for {places}{more}.", indent, "dim")
    page.line()


def _draw_passage(page: Page, passage: Passage, introduced: set[str]) -> None:
    page.line(page.styled(safe(str(passage._place)), "bold"))
    _draw_quoted(page, passage.text, "  ")
    # A whole title and why it matches are worth the room for the best uncited paper, once.
    best = next((hit for hit in passage.results if not hit.cited), None)
    for hit in passage.results:
        _draw_suggestion(page, hit, in_full=hit is best and hit.paper.id not in introduced)
    introduced.update([best.paper.id] if best else [])
    page.line()


def _draw_suggestion(page: Page, hit: Suggestion, in_full: bool) -> None:
    indent, mark = " " * _MARK_WIDTH, ("  cited" if hit.cited else "  not cited").ljust(_MARK_WIDTH)
    name, room = f"[{hit.key or hit.paper.id}]", page.width - _MARK_WIDTH
    label = hit.paper.label
    if not in_full:
        label = shortened(label, max(room - columns_of(name) - 1, 45))
    first, *rest = page.fitted(f"{label} {name}", indent)
    page.line(page.styled(mark, "dim" if hit.cited else "yellow") + first)
    page.hanging(rest, indent)
    if in_full and hit.passage:
        page.hanging(passage_lines(page, hit, f"{indent}  "), f"{indent}  ")


def _draw_quoted(page: Page, text: str, indent: str) -> None:
    lines = page.fitted(text, indent + " ")
    shown = lines[:_QUOTED_LINES]
    shown[-1] += "…" * (len(lines) > _QUOTED_LINES)
    page.hanging(shown, indent)
