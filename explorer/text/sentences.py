"""Splitting prose into sentences."""

import re

_END = re.compile(r"""[.!?]["'”’)\]]*\s+(?=["“(\[$\\]?[^\W\d_a-z]|\d+[^\d\s,).;])|[。！？]\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|approx|ca|cf|Dr|Eqs?|Figs?|No|Prof|resp|Sec|St|viz|vs)|[\s(.][A-Za-z])\.$"
)


def sentences_of(text: str) -> list[str]:
    """The sentences, each exactly as it stands in the text."""
    sentences, start = [], 0
    for end in _END.finditer(text):
        if not _ABBREVIATION.search(text, max(start, end.start() - 8), end.start() + 1):
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    return list(filter(None, [*sentences, text[start:].strip()]))
