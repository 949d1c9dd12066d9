"""Files, pipes and standard input."""

import errno
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from explorer.errors import SourceError
from explorer.read import formats
from explorer.read.record import Entry
from explorer.read.sources.source import ReadOptions, Source, text_to_path
from explorer_index.progress import OnProgress


def read_file(source: Source, progress: OnProgress) -> Iterator[Entry]:
    return read_path(text_to_path(source.location), source.name, source.options)


def read_pipe(source: Source, progress: OnProgress) -> Iterator[Entry]:
    with explaining_failures(source.location), text_to_path(source.location).open("rb") as pipe:
        yield from _read_unseekable(pipe, source)


def read_stdin(source: Source, progress: OnProgress) -> Iterator[Entry]:
    stream = getattr(sys.stdin, "buffer", None)  # notebooks and windowed programs have none
    if stream is None:
        raise SourceError("There is no standard input here. Name a file instead of -")
    with explaining_failures("standard input"):
        yield from _read_unseekable(stream, source)


def read_path(path: Path, name: str, options: ReadOptions) -> Iterator[Entry]:
    """The entries of one regular file. Messages call it `name`."""
    with explaining_failures(str(path)), path.open("rb") as stream:
        yield from _parse(stream, name, options)


@contextmanager
def explaining_failures(place: str) -> Iterator[None]:
    """Turn the system's errors into ones that name the place and the fix."""
    try:
        yield
    except FileNotFoundError as error:
        raise SourceError(f"{place} is gone. Put it back, or add it from its new place.") from error
    except OSError as error:
        cause = error.strerror or error
        # Pipes and large text files pass through a temporary file.
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        fix = "Set TMPDIR to a folder with room for it" if is_full else "Check it and try again"
        raise SourceError(f"Cannot read {place}: {cause}. {fix}.") from error


def _read_unseekable(stream: BinaryIO, source: Source) -> Iterator[Entry]:
    # Telling the format means reading the start twice, and xlsx and Parquet start from the end.
    with tempfile.TemporaryFile() as spool:
        shutil.copyfileobj(stream, spool)
        spool.seek(0)
        yield from _parse(spool, source.name, source.options)


def _parse(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Entry]:
    return formats.read_entries(stream, name, columns=options.columns, encoding=options.encoding)
