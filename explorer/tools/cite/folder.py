"""The files that a draft names. It may be someone else's, so it reaches only into its folder."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from explorer.errors import ExplorerError, SourceError
from explorer.read.formats.document import Document, decoded
from explorer.read.sources.paths import path_to_text
from explorer.tools.cite.limits import MAX_CHARACTERS, MAX_FILE_BYTES, check_length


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
    if not content.removeprefix(BOM_UTF8).strip():
        return ""  # no fault in itself: a section may be still to write
    try:
        with decoded(Document(name, BytesIO(content), {}), None) as document:
            text = document.stream.read(MAX_CHARACTERS + 1)
    except SourceError:
        raise not_a_draft(name) from None
    check_length(len(text), name)
    return text


def not_a_draft(name: str) -> SourceError:
    return SourceError(
        f"{name} cannot be read as a draft. Give LaTeX, Markdown or plain text in UTF-8, "
        "a Word file (.docx) or a PDF."
    )


def piped_text(stream: BinaryIO) -> str:
    return text_of(stream.read(MAX_FILE_BYTES), "Standard input")
