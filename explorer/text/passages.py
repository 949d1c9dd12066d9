"""A text's sentences, and the one that best shows why it matched."""

import re
from collections.abc import Mapping

from explorer.text.terms import is_filler, located_stems, terms_of

_END = re.compile(r"""[.!?]["'”’)\]]*\s+(?=["“(\[$\\]?[^\W\d_a-z]|\d+[^\d\s,).;])|[。！？]\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|approx|ca|cf|Dr|Eqs?|Figs?|No|Prof|resp|Sec|St|viz|vs)|[\s(.][A-Za-z])\.$"
)
_MOST_MARKED = 8


def best_sentence(text: str, weights: Mapping[str, float]) -> str:
    """The sentence whose distinct stems and pairs weigh most; empty if none has any."""

    def weight(sentence: str) -> float:
        terms = terms_of(sentence)
        return sum(weights.get(term, 0) for term in dict.fromkeys(terms.stems + terms.pairs))

    best = max(sentences_of(text), key=weight, default="")
    return best if weight(best) else ""


def marked_spans(sentence: str, weights: Mapping[str, float]) -> list[tuple[int, int]]:
    """The places of the words that count most, alone or as a pair."""
    words = list(located_stems(sentence))
    found: dict[str, list[tuple[int, int]]] = {}
    for position, (stem, start, end) in enumerate(words):
        found.setdefault(stem, []).append((start, end))
        if position:
            before, before_start, _ = words[position - 1]
            found.setdefault(f"{before}_{stem}", []).append((before_start, end))
    matching = found.keys() & weights.keys()
    telling = [term for term in matching if not is_filler(term)] or matching
    heaviest = sorted(telling, key=lambda term: (-weights[term], term))
    spans: list[tuple[int, int]] = []
    for start, end in sorted(span for term in heaviest[:_MOST_MARKED] for span in found[term]):
        if spans and start <= spans[-1][1] + 1:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def as_written(term: str, text: str) -> str:
    """A stem or a pair of stems, as the text first spells it."""
    stems, words = term.split("_"), list(located_stems(text))
    for position in range(len(words)):
        run = words[position : position + len(stems)]
        if [stem for stem, _, _ in run] == stems:
            return text[run[0][1] : run[-1][2]]
    return " ".join(stems)


def sentences_of(text: str) -> list[str]:
    """The sentences, each exactly as it stands in the text."""
    sentences, start = [], 0
    for end in _END.finditer(text):
        if not _ABBREVIATION.search(text, max(start, end.start() - 8), end.start() + 1):
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    return list(filter(None, [*sentences, text[start:].strip()]))
