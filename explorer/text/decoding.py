"""Bytes to text, for every part that reads a user's file."""

# What Windows and spreadsheets save. Only one code page of single bytes: beside a second, the
# "×" and "µ" of English abstracts pass for Russian or Czech letters in one file of five.
_ENCODINGS = [
    *("utf_8", "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "gb18030", "big5", "cp932", "cp949"),
]
# An English export has a foreign name only every few papers.
_EVIDENCE_BYTES = 1 << 16


def best_reading(content: bytes) -> str | None:
    """The text, or None if it is not text."""
    encoding = encoding_of(content)
    return content.decode(encoding) if encoding else None


def encoding_of(content: bytes) -> str | None:
    """An encoding in which all of the content is valid, or None if it is not text."""
    from bytesense import from_bytes

    return from_bytes(content, cp_isolation=_ENCODINGS, sample_size=_EVIDENCE_BYTES).encoding
