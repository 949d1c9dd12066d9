"""The phrases that papers use, counted so that terms can be told from chance runs of words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

import numpy as np

from explorer.landscape.vocabulary import BREAKING_WORDS
from explorer.paper import Paper
from explorer.progress import OnProgress, Progress, ignore_progress
from explorer.text.folding import fold
from explorer.text.terms import is_cjk
from explorer_index.arrays import Rows

_FORMULA = re.compile(r"\$(?![A-Za-z]\$)[^$]{1,200}\$|https?://\S+|\\[A-Za-z]+")
_IDEOGRAPH = "\u3400-\u9fff"
_LETTER = rf"(?:[^\W_{_IDEOGRAPH}\u3040-\u30ff]|[\u0900-\u0dff])"
# A word with its hyphens, a run of katakana, or any other single character.
_TOKEN = re.compile(rf"{_LETTER}+(?:(?:[-'’]|\.(?=\d)){_LETTER}+)*\+*|[\u30a0-\u30ff]+|\S")
_LONGEST_WORD = 30
_MOST_WORDS = 4
_MOST_CHARACTERS = 3000  # of a paper's text; its subject has been said by then
# Among more papers than this, only what some title says is worth counting.
_MOST_READ_IN_FULL = 1500
_LEAD_CHARACTERS = 200  # what stands in for a missing title


class PhraseIndex:
    """Phrases are known by number. Spellings that differ in case, hyphens or plural are one."""

    def __init__(self, papers: Sequence[Paper], progress: OnProgress = ignore_progress) -> None:
        self._papers = papers
        self._numbers: dict[str, int] = {}
        self._written: Counter[str] = Counter()
        leads = [paper.title or paper.abstract[:_LEAD_CHARACTERS] for paper in papers]
        self.in_lead = [_distinct(self._read(lead, learn=True)[0]) for lead in leads]
        self.in_paper: list[Rows] = []
        uses, endings = [], []
        for done, paper in enumerate(papers):
            if done % 1000 == 0:
                progress(Progress("Reading the papers' phrases", done, len(papers)))
            used, ending = self._read(_text(paper), learn=len(papers) <= _MOST_READ_IN_FULL)
            self.in_paper.append(_distinct(used))
            uses += used
            endings += ending
            if done < _MOST_READ_IN_FULL * 4:
                self._written.update(_words_in_own_case(paper))
        self.keys = list(self._numbers)
        self.papers_with = self._count(np.concatenate(self.in_paper))
        self.leads_with = self._count(np.concatenate(self.in_lead))
        # A noun often ends its run of words; "adversarial" and "large language" seldom do.
        self.ending_share = (self._count(endings) + 0.25) / (self._count(uses) + 1)
        self._cases: defaultdict[str, list[str]] = defaultdict(list)
        for word, _ in self._written.most_common():
            self._cases[word.lower()].append(word)

    def numbers_in(self, names: Iterable[str]) -> set[int]:
        """The phrases of which these names are made."""
        keys = (" ".join(map(_key, run)) for name in names for run in _runs(name))
        return {self._numbers[key] for key in keys if key in self._numbers}

    def spelling(self, phrase: int, members: Sequence[int]) -> str:
        """The phrase as these papers most often write it, without a title's capitals."""
        key = self.keys[phrase]
        having = (member for member in members if phrase in self.in_paper[member])
        forms: Counter[tuple[str, ...]] = Counter()
        for member in islice(having, 20):
            for run in _runs(_text(self._papers[member])):
                for found, start, end in _phrases(run):
                    if found == key:
                        forms[tuple(map(self._in_usual_case, run[start:end]))] += 1
        words = max(forms, key=forms.__getitem__, default=(key,))
        return ("" if is_cjk(key) else " ").join(words)

    def _in_usual_case(self, word: str) -> str:
        if written := self._cases.get(word.lower()):
            plain = _without_capitals(word)
            return plain if plain in written and written[0][0].isupper() else written[0]
        return _without_capitals(word)

    def _read(self, text: str, learn: bool) -> tuple[list[int], list[int]]:
        """Every use of a known phrase, and the uses that end a run."""
        numbers, used, ending = self._numbers, [], []
        for run in _runs(text):
            for key, _, end in _phrases(run):
                number = numbers.setdefault(key, len(numbers)) if learn else numbers.get(key)
                if number is not None:
                    used.append(number)
                    if end == len(run):
                        ending.append(number)
        return used, ending

    def _count(self, phrases: Sequence[int] | Rows) -> Rows:
        return np.bincount(np.asarray(phrases, dtype=np.int64), minlength=len(self._numbers))


def _distinct(phrases: list[int]) -> Rows:
    return np.array(sorted(set(phrases)), dtype=np.int64)


def _text(paper: Paper) -> str:
    return f"{paper.title}. {paper.abstract}"[:_MOST_CHARACTERS]


def _runs(text: str) -> Iterator[list[str]]:
    """The stretches of words between punctuation and the words that only link them."""
    run: list[str] = []
    for token in _TOKEN.findall(_FORMULA.sub(",", text).replace("$", "")):
        if _key(token):
            run.append(token)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _phrases(run: list[str]) -> Iterator[tuple[str, int, int]]:
    keys = list(map(_key, run))
    for start, key in enumerate(keys):
        yield key, start, start + 1
        for end in range(start + 1, min(start + _MOST_WORDS, len(keys))):
            key = f"{key} {keys[end]}"
            yield key, start, end + 1


@lru_cache(maxsize=200_000)
def _key(token: str) -> str:
    """Empty for what no phrase may hold."""
    word = fold(token).replace("’", "'")
    is_linking = word in BREAKING_WORDS and not (token.isupper() and len(token) > 1)
    is_particle = "\u3040" <= word[:1] <= "\u309f" or word in "的了和与及是在"
    if is_linking or is_particle or len(word) > _LONGEST_WORD or not any(map(str.isalpha, word)):
        return ""
    return " ".join(map(_singular, word.split("-")))


def _singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return f"{word[:-3]}y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    is_plural = len(word) > 3 and not word.endswith(("ss", "us", "is", "'s"))
    return word.removesuffix("s") if is_plural else word


def _words_in_own_case(paper: Paper) -> Iterator[str]:
    """Words whose capitals are their own, and not those of a sentence's start or a heading."""
    for text in (paper.title, paper.abstract[:_MOST_CHARACTERS]):
        tokens = _TOKEN.findall(text)
        if sum(token[0].isupper() for token in tokens) < len(tokens) / 3:
            for before, token in pairwise(tokens):
                if before not in ".:?!":
                    yield token


def _without_capitals(word: str) -> str:
    return "-".join(
        part.lower() if part.istitle() and part.isalpha() and len(part) > 1 else part
        for part in word.split("-")
    )
