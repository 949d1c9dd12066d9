"""The file that an export is written to."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from explorer.errors import ExplorerError


@contextmanager
def open_export(path: str | Path, form: str) -> Iterator[TextIO]:
    """A UTF-8 stream to `path`. An older file stays as it is until the last line is written."""
    encoding, newline = encoding_and_newline(form)
    path = Path(path)
    try:
        if _is_stream(path):
            with path.open("a", encoding=encoding, newline=newline) as stream:
                yield stream
        else:
            with (
                _replacing(Path(os.path.realpath(path))) as unfinished,
                unfinished.open("w", encoding=encoding, newline=newline) as stream,
            ):
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
    except BrokenPipeError:
        raise  # the reader has seen enough, which is no failure
    except OSError as error:
        raise ExplorerError(f"Cannot write {path}: {_explain(error)}") from error


def encoding_and_newline(form: str) -> tuple[str, str]:
    """Without a byte order mark Excel reads the local code page; RIS and CSV specify CRLF."""
    encoding = "utf-8-sig" if form == "csv" else "utf-8"
    return encoding, "\r\n" if form in ("csv", "ris") else "\n"


def _is_stream(path: Path) -> bool:
    # /dev/stdout passes for a plain file when the shell has sent it to one.
    descriptor = path == Path("/dev/stdout") or path.parent == Path("/dev/fd")
    return descriptor or (path.exists() and not path.is_file())


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """A new file beside `target`, which takes its place if the block succeeds."""
    if target.exists() and not os.access(target, os.W_OK):
        # A rename would get past the protection that the user gave the file.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    unfinished = target.with_name(f".paper-explorer-{os.urandom(6).hex()}.tmp")
    try:
        # What replaces a private file must be private from its first byte.
        unfinished.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield unfinished
        if target.exists():
            shutil.copymode(target, unfinished)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _explain(error: OSError) -> str:
    match error:
        case FileNotFoundError() | NotADirectoryError():
            return "its folder does not exist. Create the folder, or choose another."
        case IsADirectoryError():
            return "it is a folder. Give the name of a file."
        case PermissionError():
            return "it is read-only, or open in another program. Close it, or choose another place."
    return f"{error.strerror or error}. Choose another place."
