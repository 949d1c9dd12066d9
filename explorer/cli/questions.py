"""The commands that read a library."""

import re
import sys
from itertools import takewhile
from typing import Annotated, Any

from typer import Argument, BadParameter, Context, Option
from typer.core import TyperCommand

from explorer.cli import options, paper_views, report_views
from explorer.cli.emit import Destination, emit
from explorer.cli.session import session
from explorer.errors import UsageError
from explorer.export.exports import TABLE_FORMATS
from explorer.text.decoding import best_reading

_DASHED_WORD = re.compile(r"-(?!n=?\d+$)(\d+[^\W\d_].*|([^\W\d_]|[\"“]).+)", re.DOTALL)
_MOST_INPUT_BYTES = 1_000_000


class SearchCommand(TyperCommand):
    """Catches a -word outside the shell's quotes: "-online" would otherwise mean "-o nline"."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options_end = args.index("--") if "--" in args else len(args)
        for position, argument in enumerate(args[:options_end]):
            if not _DASHED_WORD.fullmatch(argument) or ctx.resilient_parsing:
                continue
            if " " not in argument:
                words = list(takewhile(lambda word: not word.startswith("-"), args))
                query = " ".join([*(words or ["your query"]), argument])
                raise BadParameter(
                    f"to leave out a word, put {argument} inside the query's quotes: "
                    f'paper-explorer search "{query}"',
                    ctx,
                )
            args[position] = f" {argument}"  # a quoted query that merely begins with a -word
        return super().parse_args(ctx, args)


def search(
    context: Context,
    query: Annotated[list[str], Argument(metavar="QUERY...", show_default=False)],
    limit: options.Limit = 10,
    where: options.Where = None,
    mode: options.Ranking = "hybrid",
    explain: options.Explain = False,
    form: options.Format = None,
    as_json: options.Json = False,
    output: options.Output = None,
    fields: options.Fields = None,
    library: options.LibraryFolder = None,
) -> None:
    """Find papers by a question, topic, name or abstract.

    In a typed query, "a phrase" must occur and -word must not. A query of - is read from standard
    input.

    \b
    Examples:
      paper-explorer search "how to tell if an image is AI generated"
      paper-explorer search '"reward model" -robotics' --where year=2025
      paper-explorer search "Yoshua Bengio" -o bengio.bib
      paper-explorer search - < abstract.txt
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output, fields)
        is_piped = query == ["-"]
        results = run.library.search(
            _standard_input() if is_piped else " ".join(query),
            limit=limit,
            where=where or (),
            mode=mode,
            explain=explain,
            literal=is_piped,
        )
        emit(run, results, to, lambda page: paper_views.draw_results(page, results))


def related(
    context: Context,
    papers: Annotated[list[str] | None, Argument(metavar="[PAPER]...", show_default=False)] = None,
    file: Annotated[
        str | None,
        Option("--file", metavar="SOURCE", help="Go by the papers of a source, without adding it."),
    ] = None,
    unlike: Annotated[
        list[str] | None,
        Option("--not", metavar="PAPER", help="Steer away from this paper. May be repeated."),
    ] = None,
    each: Annotated[
        bool, Option("--each", help="Every paper's neighbours, the closest pairs first.")
    ] = False,
    limit: Annotated[
        int | None,
        Option("-n", "--limit", min=1, metavar="N", help="How many: 10, or 1 in --each's table."),
    ] = None,
    where: options.Where = None,
    mode: options.Ranking = "hybrid",
    explain: options.Explain = False,
    form: options.Format = None,
    as_json: options.Json = False,
    output: options.Output = None,
    fields: options.Fields = None,
    library: options.LibraryFolder = None,
) -> None:
    """Find papers like the given ones.

    A PAPER is an id, a DOI, an arXiv id, a link, a title, a piece of a title or a coined name.

    \b
    Examples:
      paper-explorer related UniDetox
      paper-explorer related UniDetox Mask-DPO --not BirdSet
      paper-explorer related --file my.bib
      paper-explorer related --each
    """
    with session(context, library) as run:
        if each:
            if papers or file or unlike or explain:
                raise UsageError(
                    "--each covers every paper: it takes no PAPER, --file, --not or --explain."
                )
            to = Destination.chosen(form, as_json, output, fields, TABLE_FORMATS)
            limit = limit or (1 if to.form == "table" else 10)
            pairs = run.library.related_each(limit=limit, where=where or (), mode=mode)
            emit(run, pairs, to, lambda page: paper_views.draw_pairs(page, pairs))
            return
        to = Destination.chosen(form, as_json, output, fields)
        results = run.library.related(
            *papers or (),
            file=file,
            unlike=unlike or (),
            limit=limit or 10,
            where=where or (),
            mode=mode,
            explain=explain,
        )
        emit(run, results, to, lambda page: paper_views.draw_results(page, results))


def show(
    context: Context,
    paper: Annotated[str, Argument(metavar="PAPER", show_default=False)],
    limit: options.Limit = 5,
    form: options.Format = None,
    as_json: options.Json = False,
    output: options.Output = None,
    library: options.LibraryFolder = None,
) -> None:
    """Show one paper in full, with its nearest neighbours.

    \b
    Examples:
      paper-explorer show UniDetox
      paper-explorer show eLLBILFRsA --format bibtex
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output)
        shown = run.library.show(paper, limit=limit)
        emit(run, shown, to, lambda page: paper_views.draw_shown(page, shown))


def compare(
    context: Context,
    first: Annotated[str, Argument(metavar="PAPER", show_default=False)],
    second: Annotated[str, Argument(metavar="PAPER", show_default=False)],
    form: options.PlainFormat = None,
    as_json: options.Json = False,
    output: options.Output = None,
    library: options.LibraryFolder = None,
) -> None:
    """Show what two papers share, and what sets each apart.

    \b
    Example:
      paper-explorer compare UniDetox Mask-DPO
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output, forms=())
        comparison = run.library.compare(first, second)
        emit(run, comparison, to, lambda page: report_views.draw_comparison(page, comparison))


def list_papers(
    context: Context,
    where: options.Where = None,
    limit: Annotated[
        int | None, Option("-n", "--limit", min=1, metavar="N", help="Only the first N.")
    ] = None,
    form: options.Format = None,
    as_json: options.Json = False,
    output: options.Output = None,
    fields: options.Fields = None,
    library: options.LibraryFolder = None,
) -> None:
    """List or export papers, in the order added.

    \b
    Examples:
      paper-explorer list --where decision=oral
      paper-explorer list -o library.bib
      paper-explorer list --format csv --fields id,title,url
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output, fields)
        papers = run.library.papers(where=where or (), limit=limit)
        emit(run, papers, to, lambda page: paper_views.draw_papers(page, papers))


def info(
    context: Context,
    form: options.PlainFormat = None,
    as_json: options.Json = False,
    output: options.Output = None,
    library: options.LibraryFolder = None,
) -> None:
    """Show counts, model, sources, fields and health.

    \b
    Example:
      paper-explorer info --library ~/thesis-papers
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output, forms=())
        found = run.library.info()
        emit(run, found, to, lambda page: report_views.draw_info(page, found))


def evaluate(
    context: Context,
    queries: Annotated[
        str | None, Option(metavar="FILE", help='JSON Lines, with "_id" and "text".')
    ] = None,
    qrels: Annotated[
        str | None, Option(metavar="FILE", help="Query id, paper id and grade, between tabs.")
    ] = None,
    limit: options.Limit = 10,
    form: options.PlainFormat = None,
    as_json: options.Json = False,
    output: options.Output = None,
    library: options.LibraryFolder = None,
) -> None:
    """Measure how well each mode ranks on this library.

    With no files, titles are held out of their papers and used as queries.

    \b
    Examples:
      paper-explorer evaluate
      paper-explorer evaluate --queries queries.jsonl --qrels qrels.tsv
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output, forms=())
        scores = run.library.evaluate(queries=queries, qrels=qrels, limit=limit)
        emit(run, scores, to, lambda page: report_views.draw_evaluation(page, scores))


def _standard_input() -> str:
    text = best_reading(sys.stdin.buffer.read(_MOST_INPUT_BYTES)) if sys.stdin else None
    if text is None:
        raise UsageError("Standard input is not text. Pipe in a question or an abstract.")
    return str(text)
