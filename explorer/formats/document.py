"""What a format's reader is given: one input, as bytes or as text."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, TextIO

from explorer.errors import SourceError
from explorer.formats.limits import MAX_DOCUMENT_CHARACTERS, MAX_RECORD_CHARACTERS

_SAMPLE_BYTES = 1 << 22
_HEAD_CHARACTERS = 1 << 17
# What exports are written in. Among all the code pages it knows, the detector picks rare ones.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "cp932", "cp949", "cp950"),
]


class NotPapers(SourceError):  # noqa: N818
    """The content is no list of papers at all, as opposed to a damaged one."""


@dataclass(frozen=True)
class Document:
    """An input. `columns` maps a standard field to the column that the user named for it."""

    name: str
    stream: BinaryIO
    columns: Mapping[str, str]


@dataclass(frozen=True)
class TextDocument:
    """A decoded input. `head` is its opening, from which the format is told."""

    name: str
    stream: TextIO
    columns: Mapping[str, str]
    head: str

    def lines(self) -> Iterator[str]:
        """Each line with its ending. One past the record limit is cut just beyond that limit."""
        while line := self.stream.readline(MAX_RECORD_CHARACTERS + 2):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = self.stream.readline(MAX_RECORD_CHARACTERS)
            # Files joined with `cat` have a byte order mark at each seam.
            yield line.removeprefix("\ufeff")

    def read(self) -> str:
        """The whole text."""
        text = self.stream.read(MAX_DOCUMENT_CHARACTERS + 1)
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise SourceError(
                f"{self.name} has over {MAX_DOCUMENT_CHARACTERS:,} characters, too many to parse "
                "at once. Split it, or save it as JSON Lines, CSV or Parquet."
            )
        return text.removeprefix("\ufeff")


@contextmanager
def decoded(document: Document, encoding: str | None) -> Iterator[TextDocument]:
    """The document as text. Its stream stays open afterwards."""
    encoding = encoding or _encoding_of(document)
    try:
        text = io.TextIOWrapper(document.stream, encoding)
    except LookupError:
        raise SourceError(
            f"{document.name}: no encoding is named {encoding!r}. "
            "Give --encoding a name such as utf-8, cp1252 or gbk."
        ) from None
    try:
        head = text.read(_HEAD_CHARACTERS).removeprefix("\ufeff")
        text.seek(0)
        yield TextDocument(document.name, text, document.columns, head)
    except UnicodeError:
        raise SourceError(
            f"{document.name} is not valid {encoding} throughout. Name its encoding, "
            "as in --encoding cp1252, or save it as UTF-8."
        ) from None
    finally:
        if not text.closed:
            text.detach()


def _encoding_of(document: Document) -> str:
    from charset_normalizer import from_bytes

    sample = document.stream.read(_SAMPLE_BYTES)
    document.stream.seek(0)
    if len(sample) == _SAMPLE_BYTES:
        # End on a whole character: in all these encodings, an aligned byte below "0" ends one.
        ends = (end for end in range(_SAMPLE_BYTES, 0, -4) if sample[end - 1] < ord("0"))
        sample = sample[: next(ends, None)]
    match = from_bytes(sample, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise NotPapers(
            f"{document.name} is not text, nor an xlsx, Parquet or PDF file. "
            "If it is text, name its encoding with --encoding."
        )
    return match.encoding
