"""The files that a draft names. It may be someone else's, so it reaches only into its folder."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from explorer.errors import ExplorerError, SourceError
from explorer.read.sources.source import path_to_text
from explorer.text.decoding import best_reading
from explorer.tools.cite.draft import MAX_FILE_BYTES, check_length


class OutOfReachError(ExplorerError):
    """The message continues a sentence that names the file."""


@dataclass(frozen=True)
class Folder:
    root: Path | None  # None for a draft that was given as text

    def find(self, names: Iterable[str]) -> Path:
        """The first of the names that is a regular file, with its links resolved."""
        if self.root is None:
            raise OutOfReachError("a draft given as text opens no file")
        for name in names:
            try:
                path = Path(os.path.realpath(self.root / name))
                if not path.is_relative_to(self.root):
                    raise OutOfReachError("it lies outside the draft's folder")
                if path.is_file():
                    return path
            except (OSError, ValueError):  # too long or too odd to be a file's name
                continue
        raise OutOfReachError("there is no such file")

    def name_of(self, path: Path) -> str:
        return path_to_text(path.relative_to(self.root or path.parent).as_posix())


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


def text_of(content: bytes, name: str) -> str:
    return checked_text(best_reading(content), name)


def checked_text(text: str | None, name: str) -> str:
    """With one kind of line ending."""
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
