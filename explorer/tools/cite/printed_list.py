"""A list of references as it is printed, in any style. It is searched, not parsed."""

import re
from collections.abc import Iterator
from itertools import accumulate

from explorer.paper import Paper
from explorer.text.folding import squash
from explorer.text.names import coined_name
from explorer.text.people import name_parts

_BOUNDARY = re.compile(r"""([.,:;?!"“”‘’'()\[\]<>\n。，])""")
# In letters.
_SHORTEST_TITLE = 12
_LONGEST_AUTHOR_LIST = 300


class PrintedList:
    """Holds the letters alone, since lines break anywhere, and where the punctuation stood."""

    def __init__(self, text: str) -> None:
        parts = _BOUNDARY.split(text)
        pieces = [squash(piece) for piece in parts[::2]]
        self._letters = "".join(pieces)
        self._marks = {0: ""}
        for offset, mark in zip(accumulate(map(len, pieces)), [*parts[1::2], ""], strict=True):
            self._marks.setdefault(offset, mark)

    def has(self, paper: Paper) -> bool:
        title = squash(paper.title)
        if len(title) >= _SHORTEST_TITLE and any(mark != ":" for _, mark in self._places(title)):
            return True
        # A title that changed on publication keeps its coined name and its first author.
        name = squash(coined_name(paper.title, ""))
        surname = "".join(name_parts(paper.authors[0])[:1]) if paper.authors else ""
        return bool(name and surname) and any(
            mark == ":" and surname in self._letters[max(0, start - _LONGEST_AUTHOR_LIST) : start]
            for start, mark in self._places(name)
        )

    def _places(self, letters: str) -> Iterator[tuple[int, str]]:
        """Where they fill the space between two marks, each with the mark that follows."""
        start = -1
        while (start := self._letters.find(letters, start + 1)) >= 0:
            if start in self._marks and start + len(letters) in self._marks:
                yield start, self._marks[start + len(letters)]
