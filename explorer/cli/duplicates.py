"""The `duplicates` command."""

from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from explorer.cli import options
from explorer.cli.emit import Destination, emit
from explorer.cli.session import session
from explorer.cli.terminal import Page, safe
from explorer.export.rows import text_of
from explorer.paper import Paper
from explorer.text.wording import counted

if TYPE_CHECKING:
    from explorer.tools.duplicates.find import Duplicates, Group


def duplicates(
    context: Context,
    merge: Annotated[bool, Option("--merge", help="Make each group one paper.")] = False,
    split: Annotated[
        str | None, Option(metavar="PAPER", help="Undo this paper's merges, for good.")
    ] = None,
    where: options.Where = None,
    yes: options.Yes = False,
    form: options.PlainFormat = None,
    as_json: options.Json = False,
    output: options.Output = None,
    library: options.LibraryFolder = None,
) -> None:
    """Find papers that are one, join them, or undo a join.

    It finds a preprint and its published version, and one record exported by two databases.
    A merge keeps every record and every id.

    \b
    Examples:
      paper-explorer duplicates
      paper-explorer duplicates --merge --where 'year>=2020'
      paper-explorer duplicates --split smith2021
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output, forms=())
        found = run.library.duplicates(
            merge=merge, split=split, where=where or (), confirm=yes or run.confirm
        )
        emit(run, found, to, lambda page: _draw(page, found, merge, split is not None))


def _draw(page: Page, found: "Duplicates", merged: bool, split: bool) -> None:
    digits = len(str(len(found.groups)))
    for number, group in enumerate(found.groups, 1):
        _draw_group(page, group, "" if split else f"{number:>{digits}}. ")
        page.line()
    papers = counted(sum(len(group.papers) for group in found.groups), "paper")
    if not found.groups:
        page.line("No duplicates found.")
    elif split:
        page.paragraph(f"Split into {papers}, which will stay apart.")
    elif merged:
        page.paragraph(f"Merged {papers} into {len(found.groups):,}. Every id still works.")
        page.line("To undo a merge: paper-explorer duplicates --split PAPER")
    else:
        page.paragraph(f"{papers} in {counted(len(found.groups), 'group')}.")
        page.paragraph("To make each group one paper, run this again with --merge.")


def _draw_group(page: Page, group: "Group", lead: str) -> None:
    page.paragraph(group.reason[0].upper() + group.reason[1:], lead, "bold")
    indent = " " * len(lead)
    for paper in group.papers:
        page.line(indent + page.styled(safe(paper.id), "cyan"))
        page.paragraph(paper.label, indent + "  ")
        page.paragraph(_citation(paper), indent + "  ", "dim")


def _citation(paper: Paper) -> str:
    """What tells one copy from another."""
    author = "".join(paper.authors[:1]) + (" et al." if len(paper.authors) > 1 else "")
    volume, issue, pages, decision, source = (
        text_of(paper.fields.get(name))
        for name in ("volume", "number", "pages", "decision", "source")
    )
    year = "" if str(paper.year) in (paper.venue or "") else text_of(paper.year)
    place = [paper.venue, year, volume + (f"({issue})" if volume and issue else ""), pages]
    facts = [author, ", ".join(filter(None, place)), decision, paper.doi, f"from {source}"]
    return " · ".join(filter(None, facts))
