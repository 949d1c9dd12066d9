"""A title or an abstract as a tree of text, marks and formulas. No part of it is ever HTML."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

Node = str | dict[str, Any]  # text, or an element with `tag`, `children` and maybe `attributes`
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
# Of MathML, only what draws is kept. The converter would pass on `\href` and styles.
_TAGS = re.compile(
    "math|m(?:[ino]|text|space|row|style|frac|sqrt|root|sub|sup|subsup|under|over|underover"
    "|table|tr|td|phantom)"
)
_ATTRIBUTES = re.compile("accent|accentunder|fence|form|linethickness|mathvariant|stretchy|width")
_PLAIN_VALUE = re.compile(r"[a-z-]{1,24}|[0-2](\.\d{1,4})?(em|pt)?")
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:re)?new[a-z]+|provide[a-z]+|Declare)")
_OPERATOR_NAME = re.compile("[a-z]{2,}")


def rich(text: str, marks: Spans = ()) -> list[Node]:
    """`marks` are ascending spans of the text to highlight."""
    return list(_nodes(text, 0, len(text), marks))


def _nodes(text: str, start: int, end: int, marks: Spans) -> Iterator[Node]:
    for match in _MARKUP.finditer(text, start, end):
        kind = match.lastgroup or ""
        if kind in ("b", "i"):
            node = {"tag": kind, "children": list(_nodes(text, *match.span(kind), marks))}
        elif formula := _mathml(match[kind]):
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


def _mathml(tex: str) -> dict[str, Any] | None:
    """None if the formula cannot be drawn faithfully."""
    if _DEFINITION.search(tex):  # macros can grow without bound
        return None
    try:
        return _drawable(convert_to_element(re.sub(r"(?<!\\)%", r"\\%", tex)))
    except Exception:  # noqa: BLE001 - the converter's errors have no common base
        return None


def _drawable(element: Element) -> dict[str, Any]:
    text = html.unescape(element.text or "")
    if "\\" in text and len(text) > 1:
        raise ValueError(f"The converter does not know {text}.")
    attributes = {
        name: value
        for name, value in element.attrib.items()
        if _ATTRIBUTES.fullmatch(name) and _PLAIN_VALUE.fullmatch(value)
    }
    if element.tag == "mi" and _OPERATOR_NAME.fullmatch(text):
        attributes["class"] = "operator"  # "log n" needs the space that TeX would give it
    return {
        "tag": element.tag if _TAGS.fullmatch(element.tag) else "mrow",
        "attributes": attributes,
        "children": [text] if text else list(map(_drawable, element)),
    }
