"""The commands that show the whole field."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from explorer.cli import options
from explorer.cli.emit import Destination, emit
from explorer.cli.session import Session, session
from explorer.cli.terminal import Page, shortened, tell
from explorer.errors import ExplorerError, UsageError
from explorer.export.exports import open_export
from explorer.export.fields import check_fields, parse_fields
from explorer.text.wording import counted

if TYPE_CHECKING:
    from explorer.tools.landscape.map import Map
    from explorer.tools.landscape.topics import Topic, Topics

_MAP_FORMATS = ("html", "png", "svg", "json")


def topics(
    context: Context,
    limit: Annotated[
        int | None,
        Option("-n", "--limit", min=1, metavar="N", help="How many topics; by default, to suit."),
    ] = None,
    size: Annotated[
        int | None,
        Option("--size", min=1, metavar="K", help="Near-equal groups of at most this many papers."),
    ] = None,
    save: Annotated[
        bool, Option("--save", help="Group afresh, and replace the library's saved topics.")
    ] = False,
    where: options.Where = None,
    form: options.PlainFormat = None,
    as_json: options.Json = False,
    output: options.Output = None,
    library: options.LibraryFolder = None,
) -> None:
    """Group the papers into named topics.

    The library's topics are saved on first use. They are the field "topic" in --where, in exports
    and on the map, and new papers join the nearest.

    \b
    Examples:
      paper-explorer topics
      paper-explorer topics --where topic=3
      paper-explorer topics --size 8 --where decision=oral
      paper-explorer topics -n 12 --save
    """
    with session(context, library) as run:
        to = Destination.chosen(form, as_json, output, forms=())
        found = run.library.topics(limit=limit, size=size, where=where or (), save=save)
        emit(run, found, to, lambda page: _draw_topics(page, found))


def draw_map(
    context: Context,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help=".html (map.html by default), .png, .svg or .json.",
        ),
    ] = None,
    where: options.Where = None,
    fields: Annotated[
        str | None,
        Option("--fields", metavar="NAMES", help="What an .html map tells of each paper."),
    ] = None,
    form: Annotated[
        str | None, Option("--format", metavar="FORMAT", help="html, png, svg or json.")
    ] = None,
    as_json: options.Json = False,
    library: options.LibraryFolder = None,
) -> None:
    """Draw the papers as a map, coloured by topic.

    Papers that are alike lie close together. The .html is one file that works offline, and holds
    only titles, authors and links unless --fields says otherwise.

    \b
    Examples:
      paper-explorer map
      paper-explorer map -o slide.png --where year=2025
      paper-explorer map -o team.html --fields title,authors,url,abstract
    """
    with session(context, library) as run:
        to = _map_destination(form, as_json, output, fields)
        if to.fields:
            check_fields(to.fields, list(dict.fromkeys([*run.library._field_names(), "topic"])))
        drawn = run.library.map(where=where or ())
        if to.form == "json":
            emit(run, drawn, to, lambda _: None)
        else:
            _write_map(run, drawn, to)


def _map_destination(
    form: str | None, as_json: bool, file: str | None, fields: str | None
) -> Destination:
    if as_json and form not in (None, "json"):
        raise UsageError(f"--json and --format {form} disagree. Give one of them.")
    ending = Path(file).suffix.lower()[1:] if file not in (None, "-") else None
    form = "json" if as_json else form or ("html" if ending is None else ending)
    if form not in _MAP_FORMATS or (ending in _MAP_FORMATS and ending != form):
        raise UsageError(
            f"A map cannot be written as {form or 'that'}{f' to {file}' if file else ''}. "
            "End the file's name with the format: .html, .png, .svg or .json."
        )
    if fields is not None and form != "html":
        raise UsageError(f"--fields is for an .html map: a {form} map holds no paper's fields.")
    if file == "-" and form != "json":
        raise UsageError(f"A map as {form} needs a file: -o map.{form}. For a pipe, use --json.")
    if file is None and form != "json":
        file = f"map.{form}"
    if file and not Path(file).parent.is_dir():  # said now, since a layout may take minutes
        raise ExplorerError(f"Cannot write {file}: its folder does not exist. Create it first.")
    names = None if fields is None else parse_fields(fields)
    return Destination(form, None if file == "-" else file, names)


def _write_map(run: Session, drawn: Map, to: Destination) -> None:
    assert to.file is not None
    run.progress.clear()
    for note in drawn.notes:
        tell(note, style="yellow")
    if not drawn.points:
        tell("There are no papers to draw, so no file was written.")
        return
    with open_export(to.file, to.form) as stream:
        if to.form == "html":
            from explorer.web.map_file import write_map_file

            write_map_file(drawn, drawn._papers, to.fields, stream)
        else:
            from explorer.tools.landscape.picture import write_picture

            for note in write_picture(drawn, to.form, stream.buffer):
                tell(note, style="yellow")
    papers, subjects = counted(len(drawn.points), "paper"), counted(len(drawn.topics), "topic")
    tell(f"Wrote {to.file}: {papers} in {subjects}.")


def _draw_topics(page: Page, found: Topics) -> None:
    digits = len(str(found[-1].id)) if found else 0
    for topic in found:
        if topic is not found[0]:
            page.line()
        lead = f"{topic.id:>{digits}}. "
        indent = " " * len(lead)
        page.paragraph(topic.name, lead, "bold")
        page.paragraph(_summary(topic), indent, "dim")
        for paper in filter(found._labels.__contains__, topic.papers):
            page.line(f"{indent}- {shortened(found._labels[paper], page.width - len(lead) - 2)}")


def _summary(topic: Topic) -> str:
    size, trend = counted(topic.size, "paper"), topic.trend
    if trend is None or trend.direction == "steady":
        return size
    return (
        f"{size}; {trend.direction}: {trend.share_before:.1%} of the papers before {trend.since}, "
        f"{trend.share_since:.1%} since"
    )
