"""The names that papers coin for their work, and what to call a paper with no title."""

import re

from explorer.text.folding import squash

_LABEL_LENGTH = 70
_NAME = r"(?=[\w-]*[A-Z])[A-Za-z][\w+]*(?:[-.][\w+]+)*"
_QUOTES = r"""(?:\\\w+\{|[*"“'‘]){0,3}"""
_WHOLE_NAME = rf"{_QUOTES}({_NAME}(?: [A-Z0-9][\w+-]*)?)"
_NAMING = r"\b(?:called|named|dubbed|termed|coined|we (?:call|name|dub|term)(?: it)?)(?: as)?"
_MAKE = r"(?:present|propose|introduce|develop|release|design|build|create|describe|synthesi[sz]e)"
_WE_MAKE = rf"\b[Ww]e (?:\w+ ){{0,2}}?{_MAKE}\b"
_THING = r"(?:benchmark|dataset|framework|method|model|system|tool)"
# Strongest evidence first. Left uncompiled, since most commands never need them.
_COININGS = (
    rf"{_WE_MAKE}:? (?:the )?{_WHOLE_NAME}[}}*\"”'’]*(?:[,:.]| [-–—(]| (?:to|for|that|which)\b)",
    rf"{_NAMING} {_WHOLE_NAME}",
    rf"{_WE_MAKE} [^.;()]{{0,90}}?\b{_THING},? {_WHOLE_NAME}",
    rf"\b{_MAKE}e?d? the {_WHOLE_NAME} {_THING}",
    rf"{_WE_MAKE} (?:the )?[A-Z][^.;,()]{{5,80}}\({_QUOTES}({_NAME})\}}?\)",
)
_TITLE_NAME = re.compile(r"([^:]{2,40}):\s")


def looks_coined(word: str) -> bool:
    """Whether a word is spelt as only a name would be: "BirdSet", "LoRA", "T5"."""
    return any(letter.isupper() or letter.isdigit() for letter in word[1:])


def same_name(one: str, other: str) -> bool:
    """Like agreeing titles, except that MoE is not MoE++."""
    return bool(one) and squash(one) == squash(other) and one.count("+") == other.count("+")


def coined_name(title: str, abstract: str) -> str:
    """The name that a paper gives its own method or data, or the empty string."""
    if title:
        opening = _TITLE_NAME.match(title)
        if opening and len(words := opening[1].split()) <= 2:
            return opening[1] if len(words) == 1 or any(map(looks_coined, words)) else ""
    for strength, pattern in enumerate(_COININGS):
        for match in re.finditer(pattern, abstract):
            name = match[1]
            is_capitalised = strength < 2 and name[0].isupper() and len(name) > 2
            if any(map(looks_coined, name.split())) or is_capitalised:
                return name
    return ""


def label(title: str, abstract: str) -> str:
    """The title, or else the coined name and the abstract's opening words."""
    if title:
        return title
    opening = abstract
    if len(abstract) > _LABEL_LENGTH:
        cut = abstract[:_LABEL_LENGTH]
        opening = (cut.rpartition(" ")[0] or cut).rstrip(",;:") + "…"
    name = coined_name("", abstract)
    return f"{name}: {opening}" if name else opening
