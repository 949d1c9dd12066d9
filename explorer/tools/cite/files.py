"""The files that a draft names. It may be someone else's, so it reaches only into its folder."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from explorer.errors import SourceError
from explorer.text.decoding import best_reading
from explorer.tools.cite.draft import MAX_FILE_BYTES, check_length


def find_in(folder: Path | None, names: Iterable[str]) -> Path:
    """The first of the names that is a regular file, with its links resolved.

    An error's message continues a sentence that names the file.
    """
    if folder is None:
        raise SourceError("a draft given as text opens no file")
    for name in names:
        with suppress(OSError, ValueError):  # too long or too odd to be a file's name
            path = Path(os.path.realpath(folder / name))
            if not path.is_relative_to(folder):
                raise SourceError("it lies outside the draft's folder")
            if path.is_file():
                return path
    raise SourceError("there is no such file")


def bytes_of(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SourceError(f"Cannot read {name}: {error.strerror}. Check its access.") from error
    if len(content) > MAX_FILE_BYTES:
        raise SourceError(
            f"{name} is over {MAX_FILE_BYTES // 1_000_000} MB. Save it without its pictures."
        )
    return content


def text_of(content: bytes | str, name: str) -> str:
    """With one kind of line ending."""
    text = content if isinstance(content, str) else best_reading(content)
    if text is None or "\0" in text:
        raise not_a_draft(name)
    check_length(len(text), name)
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))


def not_a_draft(name: str) -> SourceError:
    return SourceError(
        f"{name} cannot be read as a draft. Give LaTeX, Markdown or plain text in UTF-8, "
        "a Word file (.docx) or a PDF."
    )


def piped_text(stream: BinaryIO) -> str:
    return text_of(stream.read(MAX_FILE_BYTES), "Standard input")
