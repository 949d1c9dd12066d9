"""Text for a terminal: safe to print, wrapped by the columns that it really takes."""

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TextIO

_WIDEST = 100  # longer lines are hard to read, however wide the window
# Escapes would command the terminal, and direction marks would reorder what stands beside them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_STYLES = {"bold": "1", "dim": "2", "red": "31", "yellow": "33", "cyan": "36"}


def safe(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def columns_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def wrapped(text: str, width: int) -> list[str]:
    """Lines that break between words, or anywhere in a run that has no spaces."""
    lines: list[str] = []
    used = width
    for word in safe(text).split():
        used += 1 + (columns := columns_of(word))
        if used <= width:
            lines[-1] += f" {word}"
        else:
            lines += [word] if columns <= width else _pieces(word, width)
            used = columns_of(lines[-1])
    return lines or [""]


def shortened(text: str, width: int) -> str:
    first, *rest = wrapped(text, width)
    return f"{wrapped(first, width - 1)[0]}…" if rest else first


def _pieces(word: str, width: int) -> Iterator[str]:
    start = used = 0
    for position, character in enumerate(word):
        if used + columns_of(character) > width and position > start:
            yield word[start:position]
            start, used = position, 0
        used += columns_of(character)
    yield word[start:]


class Page:
    """Writes paragraphs to a stream: in colour to a terminal, in 80 plain columns to a pipe."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        is_terminal = stream.isatty()
        self.width = (
            min(max(shutil.get_terminal_size().columns, 40), _WIDEST) if is_terminal else 80
        )
        self.in_colour = is_terminal and _takes_colour()

    def styled(self, text: str, style: str | None) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.in_colour and style and text else text

    def line(self, text: str = "") -> None:
        """Text that is already safe and short enough, or that must not be broken."""
        self._stream.write(text.rstrip() + "\n")

    def paragraph(self, text: str, lead: str = "", style: str | None = None) -> None:
        """`lead` begins the first line, and the others are indented to match."""
        self.hanging((self.styled(line, style) for line in self.fitted(text, lead)), lead)

    def fitted(self, text: str, lead: str) -> list[str]:
        return wrapped(text, max(self.width - columns_of(lead), 10))

    def hanging(self, lines: Iterable[str], lead: str) -> None:
        for number, line in enumerate(lines):
            self.line((" " * columns_of(lead) if number else lead) + line)


def tell(message: str, lead: str = "", style: str | None = None) -> None:
    """A note or an error. Only a terminal gets it wrapped, so that logs can be searched."""
    page = Page(sys.stderr)
    for line in safe(lead + message).split("\n"):
        words = line.split()
        if sys.stderr.isatty() and all(columns_of(word) < page.width - 2 for word in words):
            page.paragraph(line, " " * (len(line) - len(line.lstrip())), style)
        else:
            page.line(page.styled(line, style))


def _takes_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Of Windows's consoles, only Windows Terminal is sure to understand the codes.
    return os.name != "nt" or "WT_SESSION" in os.environ
