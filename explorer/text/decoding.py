"""Bytes to text, for every part that reads a user's file."""

from io import BytesIO
from typing import BinaryIO


def best_reading(content: bytes) -> str | None:
    """The text, or None if it is not text."""
    encoding = encoding_of(BytesIO(content))
    return content.decode(encoding) if encoding else None


def encoding_of(stream: BinaryIO) -> str | None:
    """An encoding in which all of the stream is valid, or None if it is not text."""
    from bytesense import from_fp

    return from_fp(
        stream,
        # Offered a second code page of single bytes, it takes the "×" and "µ" of English abstracts
        # for Russian or Czech letters in one file of five.
        cp_isolation=[
            *("utf_8", "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
            *("cp1252", "gb18030", "big5", "cp932", "cp949"),
        ],
        sample_size=1 << 16,  # an English export has a foreign name only every few papers
    ).encoding
