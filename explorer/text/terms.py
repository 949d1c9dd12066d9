"""From text to the terms that are indexed and searched, and the acronyms that it defines."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import Stemmer

from explorer.text.folding import fold, fold_words

STOP_WORDS = frozenset(
    """a about above after again against all also am among an and any are as at be because been
    before being below between both but by can cannot could did do does doing during each either
    for from further furthermore had has have having he her here him his how however i if in into
    is it its itself just may me might more moreover most much must my no nor not of on once only
    or other our ours s same shall she should so some such t than that the their them themselves
    then there thereby therefore these they this those through thus to too under until upon us very
    via was we were what when where whereas whether which while who whom whose why will with within
    would yet you your""".split()  # noqa: SIM905
)

# Worth matching when typed, but not what a paper is about.
ACADEMIC_WORDS = frozenset(
    """able achieve across additionally address aim allow analysis apply approach available based
    better challenge code com compare comprehensive conduct consider contrast current demonstrate
    design develop different effective empirical enable enhance even evidence existing experiment
    experimental explore extensive field finally find first focus framework github help high
    highlight https identify improve including insight introduce investigate key large lead like
    limited main make many method model need new novel offer often one outperform overall paper
    particular perform possible potential present previous prior problem propose provide range
    recent remain require research result reveal several show significant simple specifically
    state still study suggest task technique three two typically use various way well wide without
    work""".split()  # noqa: SIM905
)
# Chinese and Japanese have no spaces: each character is a word, and pairs do the rest.
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af"
_CJK_RANGES = list(zip(_CJK[::3], _CJK[2::3], strict=True))
_BREAKS = frozenset(".,;:!?()[]。、")
_ENDING = r"(?:(?<=\d)\.\d+)*+(?:\+\+|#)?+"  # "4.5", "C++" and "C#" are words
_TOKEN = rf"[^\W_{_CJK}]++{_ENDING}|[{_CJK}]|[.,;:!?()\[\]。、]"
# The same for narrower text. They match faster, and the ranges above take milliseconds to compile.
_ALPHABETIC_TOKEN = rf"[^\W_]++{_ENDING}|[.,;:!?()\[\]]"
_ASCII_TOKEN = rf"[A-Za-z0-9]++{_ENDING}|[.,;:!?()\[\]]"
_LONE_GREEK = "[α-ω](?<![α-ω].)(?![α-ω])"
_LONGEST_WORD = 60
_ACRONYM = re.compile(r"\(([A-Za-z0-9]*[A-Z][a-z0-9]*[A-Z][A-Za-z0-9]*)\)")
_LONGEST_ACRONYM = 10


class _Stems(dict[str, str]):
    """Each token's stem, remembered. Stop words and punctuation have the empty one."""

    _stemmer = Stemmer.Stemmer("english", 0)
    _turn = threading.Lock()  # a stemmer holds state

    def __missing__(self, token: str) -> str:
        if len(self) > 500_000:
            self.clear()
        meaningless = token in STOP_WORDS or token in _BREAKS or len(token) > _LONGEST_WORD
        with self._turn:
            self[token] = stem = "" if meaningless else str(self._stemmer.stemWord(token))
        return stem


stem_of = _Stems().__getitem__


@cache
def _academic_stems() -> frozenset[str]:
    return frozenset(map(stem_of, ACADEMIC_WORDS))


def _spelt_out(letter: re.Match[str]) -> str:
    """As LaTeX names it, so that "τ-bench" meets "$\\tau$-bench"."""
    return f" {unicodedata.name(letter[0]).split()[-1].lower().replace('lamda', 'lambda')} "


class Terms(NamedTuple):
    words: list[str]  # folded, stop words included
    stems: list[str]
    pairs: list[str]  # stems that stand side by side: "neural_network"


def terms_of(text: str) -> Terms:
    folded = fold(text)
    if not folded.isascii():
        folded = re.sub(_LONE_GREEK, _spelt_out, folded)
    tokens = re.findall(_token_pattern(folded), folded)
    stems = list(map(stem_of, tokens))
    return Terms(
        [token for token in tokens if token not in _BREAKS],
        list(filter(None, stems)),
        [f"{first}_{second}" for first, second in pairwise(stems) if first and second],
    )


def located_stems(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word's stem, with where the word starts and ends in the text as written."""
    for match in re.finditer(_token_pattern(text), text):
        yield stem_of(fold(match[0])), match.start(), match.end()


def is_filler(term: str) -> bool:
    """Whether a stem or a pair is of the kind that any abstract has: "novel approach", "3"."""
    return all(
        stem in _academic_stems() or stem.replace(".", "").isdigit() for stem in term.split("_")
    )


def is_cjk(word: str) -> bool:
    initial = word[:1]
    return not initial.isascii() and any(first <= initial <= last for first, last in _CJK_RANGES)


def _token_pattern(text: str) -> str:
    if text.isascii():
        return _ASCII_TOKEN
    return _ALPHABETIC_TOKEN if max(text) < "、" else _TOKEN


def definitions(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each acronym's stem with those of its long form, as in "reinforcement learning (RL)"."""
    for match in _ACRONYM.finditer(text):
        acronym = match[1].removesuffix("s").lower()
        if len(acronym) <= _LONGEST_ACRONYM:
            before = fold_words(text[max(0, match.start() - 120) : match.start()])
            stems = list(filter(None, map(stem_of, _long_form(acronym, before))))
            if len(stems) > 1 and stem_of(acronym):
                yield stem_of(acronym), stems


def _long_form(acronym: str, before: list[str]) -> list[str]:
    """The fewest last words that begin with the first letter and hold the others in order."""
    for length in range(2, min(len(acronym) + 3, len(before)) + 1):
        words = before[-length:]
        letters = iter(" ".join(words))
        if words[0][0] == acronym[0] and all(letter in letters for letter in acronym):
            return words
    return []
