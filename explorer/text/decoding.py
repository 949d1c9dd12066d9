"""Bytes to text, for every part that reads a user's file."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp932", "gb18030"),
]


def best_reading(content: bytes) -> "CharsetMatch | None":
    """`str` of the result is the text, and `.encoding` its encoding. None if it is not text."""
    from charset_normalizer import from_bytes

    # A few accents fit many code pages equally well; then the commonest is the likeliest.
    def commonness(match: "CharsetMatch") -> tuple[bool, bool]:
        fitting = match.could_be_from_charset
        return "utf_8" in fitting, "cp1252" in fitting and match.chaos <= 0.05

    return max(from_bytes(content, cp_isolation=_ENCODINGS), key=commonness, default=None)
