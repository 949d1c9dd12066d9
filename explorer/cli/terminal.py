"""Text for a terminal: safe to print, wrapped by the columns that it really takes."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import TextIO

_WIDEST = 100  # longer lines are hard to read, however wide the window
# Escapes would command the terminal, and direction marks would reorder what stands beside them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# Latin, Greek, Cyrillic and common signs take a column each. Text with nothing else does without
# wcwidth, whose tables take as long to load as a search takes to run.
_NEEDS_MEASURING = re.compile("[^\x00-\u02ff\u0370-\u0482\u2010-\u205e\u2100-\u22ff\ue000\ue001]")
_STYLES = {"bold": "1", "dim": "2", "red": "31", "yellow": "33", "cyan": "36"}


def safe(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def columns_of(text: str) -> int:
    if not _NEEDS_MEASURING.search(text):
        return len(text)
    import wcwidth

    return wcwidth.width(safe(text))


def wrapped(text: str, width: int) -> list[str]:
    """Lines that break between words, or anywhere in a run that is longer than a line."""
    text = " ".join(safe(text).split())
    if not _NEEDS_MEASURING.search(text):
        return textwrap.wrap(text, width, break_on_hyphens=False) or [""]
    import wcwidth

    return wcwidth.wrap(text, width, break_on_hyphens=False, line_break="ascii") or [""]


def shortened(text: str, width: int) -> str:
    first, *rest = wrapped(text, width)
    return f"{wrapped(first, width - 1)[0]}…" if rest else first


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
        # A command or a long path that is broken across lines cannot be pasted.
        can_break = all(columns_of(word) < page.width - 2 for word in line.split())
        if sys.stderr.isatty() and can_break and ": paper-explorer " not in line:
            page.paragraph(line, " " * (len(line) - len(line.lstrip())), style)
        else:
            page.line(page.styled(line, style))


def _takes_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Of Windows's consoles, only Windows Terminal is sure to understand the codes.
    return os.name != "nt" or "WT_SESSION" in os.environ
