"""The front of the exports: which formats there are, and which module writes each."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TextIO

from explorer.errors import UsageError
from explorer.export.destination import open_export
from explorer.export.rows import Row, select_fields

__all__ = ["format_of", "open_export", "select_fields", "write_papers", "write_table"]

# Each is a module of this package, imported on use so that other commands start sooner.
PAPER_FORMATS = ("jsonl", "csv", "bibtex", "ris", "markdown")
TABLE_FORMATS = ("jsonl", "csv", "markdown")

_FORMAT_OF_EXTENSION = {
    ".bib": "bibtex",
    ".csv": "csv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".md": "markdown",
    ".ris": "ris",
    ".txt": "table",
}


def write_papers(
    rows: Iterable[Row],
    format: str,  # noqa: A002
    stream: TextIO,
    fields: Sequence[str] | None = None,
) -> None:
    """Write papers or hits, given in their JSON form. `fields` limits and orders the output."""
    if format not in PAPER_FORMATS:
        raise UsageError(f"Cannot export as {format}. Choose from: {', '.join(PAPER_FORMATS)}.")
    import_module(f"explorer.export.{format}").write_papers(rows, stream, fields or None)


def write_table(rows: Iterable[Row], format: str, stream: TextIO) -> None:  # noqa: A002
    """Write flat rows that are not papers."""
    if format not in TABLE_FORMATS:
        raise UsageError(
            f"These results are not papers, so they cannot be written as {format}. "
            f"Choose from: {', '.join(TABLE_FORMATS)}."
        )
    import_module(f"explorer.export.{format}").write_table(rows, stream)


def format_of(path: str | Path) -> str:
    """The format that a file's extension stands for."""
    try:
        return _FORMAT_OF_EXTENSION[Path(path).suffix.lower()]
    except KeyError:
        raise UsageError(
            f"Cannot tell the format of {path} from its name. "
            f"End it with one of {', '.join(_FORMAT_OF_EXTENSION)}, or give --format."
        ) from None
