"""TeX as MathML, cut down to what only draws. The converter would pass on `\\href` and styles."""

import html
import re
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

Node = str | dict[str, Any]  # text, or an element with `tag`, `children` and maybe `attributes`

_TAGS = re.compile(
    "math|m(?:[ino]|text|space|row|style|frac|sqrt|root|sub|sup|subsup|under|over|underover"
    "|table|tr|td|phantom)"
)
_ATTRIBUTES = re.compile("accent|accentunder|fence|form|linethickness|mathvariant|stretchy|width")
_PLAIN_VALUE = re.compile(r"[a-z-]{1,24}|[0-2](\.\d{1,4})?(em|pt)?")
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:re)?new[a-z]+|provide[a-z]+|Declare)")
_OPERATOR_NAME = re.compile("[a-z]{2,}")


class _UnknownCommandError(Exception):
    pass


def mathml(tex: str) -> dict[str, Any] | None:
    """None if the formula cannot be drawn faithfully."""
    if _DEFINITION.search(tex):  # macros can grow without bound
        return None
    try:
        return _node(convert_to_element(re.sub(r"(?<!\\)%", r"\\%", tex)))
    except Exception:  # noqa: BLE001 - the converter's errors have no common base
        return None


def _node(element: Element) -> dict[str, Any]:
    text = html.unescape(element.text or "")
    if "\\" in text and len(text) > 1:
        raise _UnknownCommandError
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
        "children": [text] if text else list(map(_node, element)),
    }
