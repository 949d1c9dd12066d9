"""`compare`: what two papers share, and what sets each apart."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.question import example_at
from explorer.search.words import indexed
from explorer.store.lookup import find_row
from explorer.text.english import english_frequency
from explorer.text.passages import as_written, sentences_of
from explorer.text.terms import is_cjk, is_filler, terms_of
from explorer_index.errors import ModelError
from explorer_index.models.preparation import Document

_SENTENCE_PAIRS = 3
_MOST_SENTENCES = 60
_MOST_TERMS = 8
_EVERYDAY_FREQUENCY = 20_000
_COMMON_SHARE = 0.2  # a term that more of the papers have says little about two of them


@dataclass(frozen=True)
class SentencePair:
    first: str
    second: str
    similarity: float


@dataclass(frozen=True)
class Comparison:
    papers: list[Paper]
    similarity: float | None
    sentences: list[SentencePair]  # the closest in meaning
    shared: list[str]  # terms: overlap in wording, which is not what `similarity` measures
    only_first: list[str]
    only_second: list[str]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"papers": [paper.to_dict() for paper in self.papers]}


def compare(snapshot: Snapshot, first: str, second: str) -> Comparison:
    one, other = (example_at(snapshot, find_row(snapshot.db, name)) for name in (first, second))
    notes, sentences, similarity = [], [], None
    if one.vector is not None and other.vector is not None:
        similarity = round(min(float(one.vector @ other.vector), 1), 4)
    try:
        sentences = _closest_sentences(snapshot, one.paper, other.paper)
    except ModelError as error:
        notes.append(f"{error} Until then, only terms are compared.")
    ours, theirs = _term_counts(one.paper), _term_counts(other.paper)
    return Comparison(
        [one.paper, other.paper],
        similarity,
        sentences,
        _telling(snapshot, one.paper, ours & theirs),
        _telling(snapshot, one.paper, _peculiar(ours, theirs)),
        _telling(snapshot, other.paper, _peculiar(theirs, ours)),
        notes,
    )


def _closest_sentences(snapshot: Snapshot, one: Paper, other: Paper) -> list[SentencePair]:
    ours, theirs = (sentences_of(p.abstract)[:_MOST_SENTENCES] or [p.title] for p in (one, other))
    vectors = snapshot.encoder.encode_documents([Document(text, "") for text in ours + theirs])
    likeness = vectors[: len(ours)] @ vectors[len(ours) :].T
    pairs = []
    for _ in range(min(_SENTENCE_PAIRS, len(ours), len(theirs))):
        i, j = np.unravel_index(likeness.argmax(), likeness.shape)
        pairs.append(SentencePair(ours[i], theirs[j], round(min(float(likeness[i, j]), 1), 4)))
        likeness[i], likeness[:, j] = -np.inf, -np.inf  # each sentence is shown once
    return pairs


def _term_counts(paper: Paper) -> Counter[str]:
    terms = terms_of(f"{paper.title}. {paper.abstract}")
    words = [stem for stem in terms.stems if len(stem) > 1 and not is_cjk(stem)]
    return Counter(words + terms.pairs)


def _peculiar(ours: Counter[str], theirs: Counter[str]) -> dict[str, int]:
    # Two words that stand together only once may be no phrase at all.
    return {t: n for t, n in ours.items() if t not in theirs and (n > 1 or "_" not in t)}


def _telling(snapshot: Snapshot, paper: Paper, counts: Mapping[str, int]) -> list[str]:
    """The weightiest terms as the paper writes them, with no word shown twice."""
    index, weights = snapshot.keywords, {}
    for term, count in counts.items():
        stems, found = term.split("_"), index.frequency(indexed(term))
        if not is_filler(term) and found <= max(3, _COMMON_SHARE * len(index)):
            weights[term] = (1 + math.log(count)) * index.rarity(found) * math.sqrt(len(stems))
    chosen: list[str] = []
    shown: set[str] = set()
    for term in sorted(weights, key=lambda term: -weights[term]):
        written = as_written(term, f"{paper.title}. {paper.abstract}")
        # A small library makes "simply" and "less" look rare.
        is_passing_word = counts[term] == 1 and english_frequency(written) > _EVERYDAY_FREQUENCY
        if shown.isdisjoint(term.split("_")) and not is_passing_word:
            chosen.append(written)
            shown.update(term.split("_"))
        if len(chosen) == _MOST_TERMS:
            break
    return chosen
