"""A title or an abstract as a tree of text, marks and formulas. No part of it is ever HTML."""

import re
from collections.abc import Iterator, Sequence

from explorer.web.maths import Node, mathml

Spans = Sequence[tuple[int, int]]

_MARKUP = re.compile(
    r"""
    \$\$(?P<display>[^$]{1,500})\$\$
    # Prices are no formula: "from $5 to $10", "$5-$10".
    | \$(?P<inline>(?!\s)[^$]{1,500}(?<!\s) | (?=[^$]{0,500}[\\^_=])(?!\d)[^$]{1,500})\$(?!\d)
    | \\\((?P<round>.{1,500}?)\\\) | \\\[(?P<square>.{1,500}?)\\\]
    # OpenReview's abstracts are Markdown.
    | (?<!\*)\*\*(?P<b>[^*\s][^*]{0,200})\*\*
    | (?<![\w*])\*(?P<i>[^\W\d][^*$]{0,200})(?<!\s)\*(?![\w*])
    """,
    re.VERBOSE | re.DOTALL,
)


def rich(text: str, marks: Spans = ()) -> list[Node]:
    """`marks` are ascending spans of the text to highlight."""
    return list(_nodes(text, 0, len(text), marks))


def _nodes(text: str, start: int, end: int, marks: Spans) -> Iterator[Node]:
    for match in _MARKUP.finditer(text, start, end):
        kind = match.lastgroup or ""
        if kind in ("b", "i"):
            node = {"tag": kind, "children": list(_nodes(text, *match.span(kind), marks))}
        elif formula := mathml(match[kind]):
            node = formula
        else:
            continue  # it stays as it was written
        yield from _marked(text, start, match.start(), marks)
        yield node
        start = match.end()
    yield from _marked(text, start, end, marks)


def _marked(text: str, start: int, end: int, marks: Spans) -> Iterator[Node]:
    for opening, closing in marks:
        opening, closing = max(opening, start), min(closing, end)
        if opening < closing:
            yield text[start:opening]
            yield {"tag": "mark", "children": [text[opening:closing]]}
            start = closing
    yield text[start:end]
