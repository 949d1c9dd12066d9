"""Names groups of papers by the phrases that their papers share and other papers lack."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.landscape.phrases import PhraseIndex
from explorer.landscape.vocabulary import is_vague
from explorer.paper import Paper
from explorer.snapshot import Snapshot
from explorer.store.papers import ids_as_added, papers_at
from explorer.text.folding import fold
from explorer.text.terms import is_cjk, stem_of
from explorer_index.arrays import Rows

_BACKGROUND_PAPERS = 400
_CANDIDATES = 40
_LONGEST_NAME = 60
_WEIGHT_BY_WORDS = (0.0, 0.55, 1.0, 1.1, 1.0)  # one word is seldom a whole term
_NOUN_LIKE = 0.3  # the share of its uses in which a whole term ends a run of words
_FURTHER_PHRASE = (0.0, 0.15, 0.4)  # what each phrase must score, as a share of the first
_UNNAMED = "other papers"


@dataclass(frozen=True)
class _Candidate:
    number: int
    key: str
    score: float
    papers: frozenset[int]


def name_groups(snapshot: Snapshot, groups: Sequence[Sequence[Paper]]) -> list[str]:
    """Distinct names for small groups, whose papers may lack abstracts or be from elsewhere."""
    given = [paper for group in groups for paper in group]
    if not given:
        return _made_distinct([_UNNAMED] * len(groups))
    rows = list(ids_as_added(snapshot.db))
    background = papers_at(snapshot.db, rows[:: len(rows) // _BACKGROUND_PAPERS + 1]).values()
    texts = {(paper.title, paper.abstract) for paper in given}
    others = [paper for paper in background if (paper.title, paper.abstract) not in texts]
    members = np.split(np.arange(len(given)), np.cumsum([len(group) for group in groups])[:-1])
    return distinct_names(PhraseIndex(given + others), members)


def distinct_names(
    index: PhraseIndex, groups: Sequence[Rows], most_phrases: int = 3, taken: Iterable[str] = ()
) -> list[str]:
    """A name for each group of the index's papers. None repeats a phrase of the `taken` names."""
    candidates = [_candidates(index, group) for group in groups]
    used = index.numbers_in(taken)
    chosen: list[list[_Candidate]] = [[] for _ in groups]
    # Round by round, each phrase goes to the group with the strongest claim to it.
    for turn in range(most_phrases):
        claims = [
            (-worth, position, candidate.number, candidate)
            for position, options in enumerate(candidates)
            for candidate in options
            if len(chosen[position]) == turn and (worth := _worth(candidate, chosen[position]))
        ]
        for _, position, number, candidate in sorted(claims):
            if number not in used and len(chosen[position]) == turn:
                chosen[position].append(candidate)
                used.add(number)
    return _made_distinct(
        ", ".join(
            index.spelling(phrase.number, group.tolist()) for phrase in phrases or options[:1]
        )
        or _UNNAMED
        for group, phrases, options in zip(groups, chosen, candidates, strict=True)
    )


def _candidates(index: PhraseIndex, group: Rows) -> list[_Candidate]:
    """The group's most telling phrases, the best first."""
    if not len(group):
        return []
    held = [index.in_paper[member] for member in group]
    every, holders = np.concatenate(held), np.repeat(group, [len(phrases) for phrases in held])
    phrases, inside = np.unique(every, return_counts=True)
    in_leads = np.sort(np.concatenate([index.in_lead[member] for member in group]))
    leading = in_leads.searchsorted(phrases, "right") - in_leads.searchsorted(phrases)
    share = inside / len(group)
    elsewhere = (index.papers_with[phrases] - inside) / max(len(index.in_paper) - len(group), 1)
    scores = (
        (share + 2 * leading / len(group))
        * np.log1p(share / (elsewhere + 0.01)) ** 1.5
        * np.minimum(index.ending_share[phrases] / _NOUN_LIKE, 1) ** 2
        * np.where(inside > 1, 1, 0.3)
    )
    best = (-scores).argsort(kind="stable")[: _CANDIDATES * 8]
    weighed = [
        (float(scores[i]) * _form_weight(index.keys[phrases[i]]), int(phrases[i])) for i in best
    ]
    found = [
        _Candidate(number, index.keys[number], score, frozenset(holders[every == number].tolist()))
        for score, number in sorted(weighed, reverse=True)[:_CANDIDATES]
        if score
    ]
    return [candidate for candidate in found if not _is_fragment(candidate, found)]


def _form_weight(key: str) -> float:
    words = key.split()
    if is_cjk(key):
        return len(words) / 4 if len(key) > 1 else 0
    if all(map(is_vague, words)):
        return 0
    return _WEIGHT_BY_WORDS[min(len(words), 4)]


def _is_fragment(candidate: _Candidate, others: Sequence[_Candidate]) -> bool:
    """Whether it mostly stands inside one longer term, as "language model" may."""
    return any(
        other is not candidate
        and f" {candidate.key} " in f" {other.key} "
        and len(other.papers) > max(1, 0.65 * len(candidate.papers))
        for other in others
    )


def _worth(candidate: _Candidate, chosen: Sequence[_Candidate]) -> float:
    """What the phrase would add to a name; 0 if too little."""
    if not chosen:
        return candidate.score
    length = sum(len(phrase.key) + 3 for phrase in chosen) + len(candidate.key)
    if length > _LONGEST_NAME or any(_repeats(candidate.key, phrase.key) for phrase in chosen):
        return 0
    fresh = candidate.papers.difference(*(phrase.papers for phrase in chosen))
    worth = candidate.score * (0.6 + len(fresh) / len(candidate.papers))
    return worth if worth >= _FURTHER_PHRASE[len(chosen)] * chosen[0].score else 0


def _repeats(first: str, second: str) -> bool:
    """Whether two phrases share a telling word, or one abbreviates the other."""
    stems = [
        {stem_of(w) for w in key.split() if is_cjk(w) or not is_vague(w)} for key in (first, second)
    ]
    return bool(stems[0] & stems[1]) or _abbreviates(first, second) or _abbreviates(second, first)


def _abbreviates(short: str, long: str) -> bool:
    initials = "".join(word[0] for word in long.split())
    return len(initials) > 1 and any(
        word in initials or (initials in word and len(word) <= len(initials) + 2)
        for word in short.split()
        if len(word) > 1
    )


def _made_distinct(names: Iterable[str]) -> list[str]:
    """Numbers the names that nothing else tells apart."""
    seen: dict[str, int] = {}
    distinct = []
    for name in names:
        seen[fold(name)] = count = seen.get(fold(name), 0) + 1
        distinct.append(name if count == 1 else f"{name} ({count})")
    return distinct
