"""Bytes to text, for every part that reads a user's file."""

import math
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_NARROW = ["utf_8", "cp1250", "cp1251", "cp1252", "cp1253", "cp932", "gb18030"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_BEYOND_ASCII = re.compile(rb"[\x80-\xff](?:[\0-\x7f]{0,40}+[\x80-\xff])*+")
_CONTEXT = 10
_LITTLE_MESS, _TOO_MUCH_MESS = 0.05, 0.2


def best_reading(content: bytes) -> str | None:
    """The text, or None if it is not text."""
    encoding = encoding_of(content)
    return content.decode(encoding).removeprefix("\ufeff") if encoding else None


def encoding_of(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    is_wide = b"\0" in content or content.startswith((b"\xff\xfe", b"\xfe\xff"))
    matches = from_bytes(
        content if is_wide else _telling_parts(content),
        threshold=_TOO_MUCH_MESS if is_wide else math.inf,  # valid UTF-8 may be as odd as it likes
        cp_isolation=_NARROW + _WIDE if is_wide else _NARROW,
        preemptive_behaviour=False,
    )
    best = max(filter(_is_plausible, matches), key=_likelihood, default=None)
    if best is None:
        return None
    return next((e for e in ("utf_8", "cp1252") if e in best.could_be_from_charset), best.encoding)


def _telling_parts(content: bytes) -> bytes:
    """The library samples a few stretches, which in an English export would be plain ASCII."""
    spans = (found.span() for found in _BEYOND_ASCII.finditer(content))
    return b" ".join(content[max(0, start - _CONTEXT) : end + _CONTEXT] for start, end in spans)


def _is_plausible(match: "CharsetMatch") -> bool:
    return match.chaos < _TOO_MUCH_MESS or "utf_8" in match.could_be_from_charset


def _likelihood(match: "CharsetMatch") -> tuple[bool, ...]:
    """A few accents and quotation marks fit many encodings; then the commonest is the likeliest."""
    fitting = match.could_be_from_charset
    # By accident, GBK would give Chinese characters and not only English punctuation.
    is_english_gbk = "gb18030" in fitting and all(
        name.startswith(("Basic", "Latin", "General", "Math", "Greek")) for name in match.alphabets
    )
    return "utf_8" in fitting, is_english_gbk, "cp1252" in fitting and match.chaos <= _LITTLE_MESS
