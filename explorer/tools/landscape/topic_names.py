"""Names groups of papers by the phrases that their papers share and other papers lack."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.store.papers import papers_at
from explorer.store.sampling import library_sample
from explorer.text.folding import fold
from explorer.text.terms import ACADEMIC_WORDS, is_cjk, stem_of
from explorer.tools.landscape.phrases import BREAKING_WORDS, PhraseIndex
from explorer_index.arrays import Rows

_BACKGROUND_PAPERS = 400
_CANDIDATES = 40
_LONGEST_NAME = 60
_WEIGHT_BY_WORDS = (0.0, 0.25, 1.0, 1.2, 1.1)  # one word is seldom a whole term
_NOUN_LIKE = 0.3  # the share of its uses in which a whole term ends a run of words
_FURTHER_PHRASE = (0.0, 0.03, 0.25)  # what each phrase must score, as a share of the first
_RARE = 0.01  # a phrase gains little by being rarer elsewhere than this
_UNSHARED, _SMALL_GROUP = 0.4, 10  # only a small group may be named after one of its papers
_SAID_ONCE = 0.25  # words that stand together only once are more often a clause than a term
_USUALLY = 0.6  # a piece stands for a term that this share of its papers spell out
_UNNAMED = "other papers"

# A phrase is usually better without such a last word.
_PADDING = frozenset(
    """ability approach capability field framework method paradigm performance task
    technique""".split()  # noqa: SIM905
)
# It lacks its noun ("out-of-sample", "differentially private"), or its noun's subject.
_CUT_SHORT = re.compile(
    r"(.* )?(?!variable|chemical)(\S{3,}(able|ally|[^e]ed|ely|ible|ical|ous|tly)|\S*finite)"
    r"|(out of|\S{3,}ally) \S+"
    r"|detection|estimation|generation|matrix|net|network|prediction|recognition|vector"
)
# Fine inside a term ("diffusion models"), but a phrase made of nothing else names no subject.
_VAGUE_WORDS = ACADEMIC_WORDS.union(
    """ability accuracy activity advance algorithm alone amount application art aspect assumption
    author background baseline benefit call capability case category change class complex component
    computational conclusion condition cost crucial data dataset degree detail effect efficiency
    efficient essential evaluation example factor family fast feature finding form function
    fundamental gap general goal good group higher idea impact importance important information
    input issue iteration learn level line loss low lower margin matter measure mechanism multiple
    number objective order outcome output parameter part participant performance perspective point
    practical practice procedure process property purpose quality question rate real relationship
    role sample scalable scale scenario score set setting size solution source space standard state
    step strategy strength strong structure subject superior system term test time tool total train
    type understanding unified value variety version view world year""".split()  # noqa: SIM905
)
_VAGUE_STEMS = frozenset(map(stem_of, _VAGUE_WORDS))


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
    background = papers_at(snapshot.db, library_sample(snapshot.db, _BACKGROUND_PAPERS)).values()
    texts = {(paper.title, paper.abstract) for paper in given}
    others = [paper for paper in background if (paper.title, paper.abstract) not in texts]
    members = np.split(np.arange(len(given)), np.cumsum([len(group) for group in groups])[:-1])
    return distinct_names(PhraseIndex(given + others), members)


def distinct_names(index: PhraseIndex, groups: Sequence[Rows]) -> list[str]:
    """A name for each group of the index's papers."""
    names = unshared_names(index, groups)
    # A group whose phrases all went to others shares them after all.
    return _made_distinct(
        name or unshared_names(index, [group])[0] or _UNNAMED
        for name, group in zip(names, groups, strict=True)
    )


def unshared_names(
    index: PhraseIndex, groups: Sequence[Rows], taken: Iterable[str] = (), *, brief: bool = False
) -> list[str]:
    """Names with no phrase in common, nor with the `taken` ones; empty where none is left.

    A `brief` name is one term that several papers share, or two if the first is a single word.
    """
    candidates = [_candidates(index, group, shared_only=brief) for group in groups]
    used = index.numbers_in(taken)
    chosen: list[list[_Candidate]] = [[] for _ in groups]
    # Round by round, each phrase goes to the group with the strongest claim to it.
    for turn in range(len(_FURTHER_PHRASE)):
        claims = [
            (-worth, position, candidate.number, candidate)
            for position, options in enumerate(candidates)
            for candidate in options
            if len(chosen[position]) == turn
            and (worth := _worth(candidate, chosen[position], brief))
        ]
        for _, position, number, candidate in sorted(claims):
            if number not in used and len(chosen[position]) == turn:
                chosen[position].append(candidate)
                used.add(number)
    return [
        ", ".join(index.spelling(phrase.number, group.tolist()) for phrase in phrases)
        for group, phrases in zip(groups, chosen, strict=True)
    ]


def _candidates(index: PhraseIndex, group: Rows, shared_only: bool) -> list[_Candidate]:
    """The group's most telling phrases, the best first."""
    if not len(group):
        return []
    held = [index.in_paper[member] for member in group]
    every, holders = np.concatenate(held), np.repeat(group, [len(phrases) for phrases in held])
    phrases, which, inside = np.unique(every, return_inverse=True, return_counts=True)
    stress = np.bincount(which, np.concatenate([index.stress[member] for member in group]))
    share = inside / len(group)
    elsewhere = (index.papers_with[phrases] - inside) / max(len(index.in_paper) - len(group), 1)
    is_small = len(group) <= _SMALL_GROUP
    scores = (
        (stress / len(group))
        * np.log1p(share / (elsewhere + _RARE)) ** 2
        * np.minimum(index.ending_share[phrases] / _NOUN_LIKE, 1) ** (1 if is_small else 2)
        * np.where(inside > 1, 1, _UNSHARED if is_small and not shared_only else 0)
        * np.where(index.uses[phrases] > 1, 1, _SAID_ONCE)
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
    return _in_full(found)


def _form_weight(key: str) -> float:
    words = key.split()
    if is_cjk(key):
        return len(words) / 4 if len(key) > 1 else 0
    if all(map(_is_vague, words)) or _CUT_SHORT.fullmatch(key):
        return 0
    return _WEIGHT_BY_WORDS[min(len(words), 4)] * (0.5 if words[-1] in _PADDING else 1)


def _is_vague(word: str) -> bool:
    return (
        len(word) < 2 or word in BREAKING_WORDS or word.isdigit() or stem_of(word) in _VAGUE_STEMS
    )


def _in_full(found: Sequence[_Candidate]) -> list[_Candidate]:
    """Acronyms, and pieces of a longer term, give way to the term and pass it their scores."""
    terms: dict[int, _Candidate] = {}
    for candidate in found:
        term = candidate
        while longer := next((other for other in found if _stands_for(term, other)), None):
            term = longer
        terms.setdefault(term.number, replace(term, score=candidate.score))
    return list(terms.values())


def _stands_for(short: _Candidate, long: _Candidate) -> bool:
    if len(long.key) <= len(short.key):
        return False
    if f" {short.key} " in f" {long.key} ":
        return len(long.papers) >= _USUALLY * len(short.papers) and long.score > short.score / 4
    return short.key == _initials(long.key)


def _worth(candidate: _Candidate, chosen: Sequence[_Candidate], brief: bool) -> float:
    """What the phrase would add to a name; 0 if too little."""
    if not chosen:
        return candidate.score
    if brief and (len(chosen) > 1 or " " in chosen[0].key):
        return 0
    length = sum(len(phrase.key) + 3 for phrase in chosen) + len(candidate.key)
    if length > _LONGEST_NAME or any(_repeats(candidate.key, phrase.key) for phrase in chosen):
        return 0
    fresh = candidate.papers.difference(*(phrase.papers for phrase in chosen))
    worth = candidate.score * (0.6 + len(fresh) / len(candidate.papers))
    # One word after a term is often only its jargon: "graph neural networks, nodes".
    is_jargon = " " not in candidate.key and " " in chosen[0].key
    is_aside = brief or is_jargon or len(candidate.papers) == 1 < len(chosen[0].papers)
    least = _FURTHER_PHRASE[-1 if is_aside else len(chosen)] * chosen[0].score
    return worth if worth >= least else 0


def _repeats(first: str, second: str) -> bool:
    """Whether two phrases share a telling word, or one abbreviates the other."""
    stems = [
        {stem_of(w) for w in key.split() if is_cjk(w) or not _is_vague(w)}
        for key in (first, second)
    ]
    return bool(stems[0] & stems[1]) or _abbreviates(first, second) or _abbreviates(second, first)


def _abbreviates(short: str, long: str) -> bool:
    if short[:2] == long[:2] and short[-3:] == long[-3:] and " " not in short:
        letters = iter(long)
        return all(letter in letters for letter in short)  # "miRNA" and "microRNA"
    initials = _initials(long)
    if len(initials) > 2 and re.fullmatch("[aeiou]?".join(map(re.escape, initials)), short):
        return True  # "LoRA" and "low-rank adaptation"
    return len(initials) > 1 and any(
        word in initials or (initials in word and len(word) <= len(initials) + 2)
        for word in short.split()
        if len(word) > 1
    )


def _initials(key: str) -> str:
    return "".join("2" if word == "to" else word[0] for word in key.split())


def _made_distinct(names: Iterable[str]) -> list[str]:
    """Numbers the names that nothing else tells apart."""
    seen: dict[str, int] = {}
    distinct = []
    for name in names:
        seen[fold(name)] = count = seen.get(fold(name), 0) + 1
        distinct.append(name if count == 1 else f"{name} ({count})")
    return distinct
