"""Results in the forms that other programs read."""

import json
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TextIO

from explorer.errors import UsageError
from explorer.export.rows import Row, cells_of, one_line, select_fields, text_of

PAPER_FORMATS = ("jsonl", "csv", "bibtex", "ris", "markdown")
TABLE_FORMATS = ("jsonl", "csv", "markdown")  # for rows that are not papers

_FORMAT_OF_EXTENSION = {
    ".bib": "bibtex",
    ".csv": "csv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".md": "markdown",
    ".ris": "ris",
    ".txt": "table",
}


def write_rows(
    rows: Iterable[Row], form: str, stream: TextIO, fields: Sequence[str] | None = None
) -> None:
    """Write papers or hits, given in their JSON form. `fields` limits and orders the output.

    With `fields`, other rows will do for the TABLE_FORMATS. No format holds the rows, but some pass
    over them twice, so a large library must come as `Rows` and not as an iterator.
    """
    rows = list(rows) if isinstance(rows, Iterator) else rows
    if form == "jsonl":  # in ASCII, so that no shell or code page can damage it
        stream.writelines(json.dumps(select_fields(row, fields)) + "\n" for row in rows)
    else:  # each has a module, imported on use so that other commands start sooner
        import_module(f"explorer.export.{form}").write_papers(rows, stream, fields)


def write_columns(rows: Iterable[Row], names: Sequence[str], stream: TextIO) -> None:
    """One line a row and tabs between values, for `cut` and `xargs`."""
    for row in rows:
        stream.write("\t".join(one_line(text_of(v)) for v in cells_of(row, names).values()) + "\n")


def format_of(path: str | Path) -> str:
    """The format that a file's extension stands for."""
    try:
        return _FORMAT_OF_EXTENSION[Path(path).suffix.lower()]
    except KeyError:
        raise UsageError(
            f"Cannot tell the format of {path} from its name. "
            f"End it with one of {', '.join(_FORMAT_OF_EXTENSION)}, or give --format."
        ) from None
