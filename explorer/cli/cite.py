"""The command that checks a draft."""

import sys
from contextlib import nullcontext, suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from explorer.cli import options
from explorer.cli.emit import Destination, emit
from explorer.cli.session import session
from explorer.cli.terminal import tell
from explorer.errors import UsageError
from explorer.export.exports import open_export
from explorer.results import Hit, Results

if TYPE_CHECKING:
    from explorer.tools.cite.citations import Citations


def cite(
    context: Context,
    draft: Annotated[str, Argument(metavar="DRAFT", show_default=False)],
    bib: Annotated[
        list[str] | None,
        Option(
            "--bib",
            metavar="SOURCE",
            help="The bibliography, if the draft does not name it: anything that add reads. "
            "May be repeated.",
        ),
    ] = None,
    limit: Annotated[
        int, Option("-n", "--limit", min=1, metavar="N", help="How many papers for each passage.")
    ] = 3,
    where: options.Where = None,
    mode: options.Ranking = "hybrid",
    form: options.Format = None,
    as_json: options.Json = False,
    output: options.Output = None,
    library: options.LibraryFolder = None,
) -> None:
    """Find the papers that a draft has failed to cite.

    DRAFT is LaTeX, Markdown, plain text, Word or PDF, or - for text on standard input. It is
    neither changed nor stored. Formats other than table and json hold only the missing papers.

    \b
    Examples:
      paper-explorer cite paper.tex
      paper-explorer cite chapter.md --bib refs.bib --where 'year>=2024'
      paper-explorer cite paper.tex --format bibtex >> refs.bib
    """
    from explorer.cli.cite_view import draw_citations
    from explorer.tools.cite.folder import piped_text

    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output)
        if draft == "-" and "-" in (bib or ()):
            raise UsageError("Standard input can hold the draft or the bibliography, not both.")
        found = run.library.cite(
            None if draft == "-" else Path(draft),
            text=piped_text(sys.stdin.buffer) if draft == "-" else None,
            bib=bib or (),
            limit=limit,
            where=where or (),
            mode=mode,
        )
        if to.file and _was_read(found, to.file):
            raise UsageError(
                f"{to.file} is part of the draft, and -o would replace it. Choose another name, "
                "or append with: --format bibtex >> FILE"
            )
        if to.form == "bibtex":
            run.progress.clear()
            _write_new_entries(found, to.file)
        else:
            is_report = to.form in ("table", "json")
            answer = found if is_report else _as_results(found)
            emit(run, answer, to, lambda page: draw_citations(page, found))


def _was_read(found: "Citations", file: str) -> bool:
    with suppress(OSError):
        return any(path.samefile(file) for path in found._files)
    return False


def _as_results(found: "Citations") -> Results:
    """The missing papers as a search would give them, for an export."""
    hits = (Hit(**{f.name: getattr(hit, f.name) for f in fields(Hit)}) for hit in found.missing)
    return Results(hits, found.notes)


def _write_new_entries(found: "Citations", file: str | None) -> None:
    for note in found.notes:
        tell(note, style="yellow")
    with open_export(file, "bibtex") if file else nullcontext(sys.stdout) as stream:
        stream.write(found.to_bibtex())
    if listed := [hit.key for hit in found.missing if hit.key]:
        tell(f"Already in the bibliography, but not cited: {', '.join(listed)}.")
    if not found.missing:
        tell("No close paper is left uncited, so there is nothing to add.")
    if file:
        tell(f"Wrote {file}.")
