"""From a document to the texts that a model reads.

Stored vectors depend on every detail here. Never change a preparation: add one under a new name.
"""

from collections.abc import Callable
from typing import NamedTuple


class Document(NamedTuple):
    heading: str
    body: str


# Negations stay, because they change what a sentence claims.
_FUNCTION_WORDS_1 = frozenset(
    """a about also an and any are as at be been being both but by can could did do does each for
    from further furthermore had has have here how however if in into is it its may might moreover
    of on or other our over paper should so some such than that the their them then there
    therefore these they this those through thus to upon us very via was we were what when where
    whether which while who will with within would""".split()  # noqa: SIM905
)


def _whole_1(document: Document) -> str:
    return ". ".join(filter(None, document))


def _content_words_1(document: Document) -> str:
    if not document.heading:
        # With no heading in plain prose, what is left is too unlike the questions people ask.
        return document.body
    # A word in capitals is a name ("IT", "US", vitamin "A") and is kept.
    kept = [
        word
        for word in document.body.split()
        if (len(word) > 1 and word.isupper()) or word.rstrip(",").lower() not in _FUNCTION_WORDS_1
    ]
    return _whole_1(Document(document.heading, " ".join(kept) or document.body))


PREPARATIONS: dict[str, Callable[[Document], str]] = {
    "whole-1": _whole_1,
    "content-words-1": _content_words_1,
}


def windows(text: str, fits: Callable[[str], bool]) -> list[str]:
    """The text, halved until each part fits the model. Its vector is the mean of theirs."""
    if len(text) < 2 or fits(text):
        return [text]
    middle = len(text) // 2
    space = text.find(" ", middle, middle + min(middle // 2, 40))
    cut = space if space > 0 else middle
    return windows(text[:cut], fits) + windows(text[cut:].lstrip(), fits)
