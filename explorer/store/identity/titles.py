"""How alike two titles are, once what databases add to them is set aside."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz.distance import OSA

from explorer.text.folding import fold, fold_words, squash
from explorer.text.names import coined_name
from explorer.text.terms import STOP_WORDS, is_cjk

_LONGEST_TITLE = 1000
_LETTERS_PER_SLIP = 7  # with fewer, "hypertension" would be a slip for "hypotension"
_TELLING_WORDS = 4

_LATER_NOTICE = re.compile(r"\[[^\[\]]{0,40}\b(?:appears? in|(?:erratum|retraction) in)\b.*")
_CLOSING_BRACKET = re.compile(r"\[(?!part\b)([^\[\]]*)\]?[\s.]*$|\([a-z ]*abstract\)[\s.]*$")
_NOTICES = {
    "correction": r"errat(?:um|a)|corrigend(?:um|a)|(?:author |publisher )?correction|addendum"
    r"|retraction(?: note| notice)?|expression of concern",
    "reply": r"(?:(?:the )?authors?\W{0,2}s? |in |an? )?(?:reply|response|respond|rejoinder)",
    "comment": r"(?:an? |editorial |invited )?(?:comment(?:s|ary)?|discussion)|re"
    r"|letter(?: to the editor)?",
}
# "Reply to ...", "Erratum: ..." and "... (Comment)", but not "Dose-response" or "Error correction".
_NOTICE_PATTERNS = {
    kind: re.compile(
        rf"^\W*(?:{words})(?:\s*[:.(\[\"“]|\s+[-–—]|\s+(?:to|on|for|regarding)\b|$)"
        rf"|(?:[:.?;(\[\"”—]|\s[-–]|--)\s*(?:{words})\W*$"
    )
    for kind, words in _NOTICES.items()
}
_GREEK = re.compile("[α-ω]")
_BRITISH = re.compile(r"[ao](?=e)|(?<=o)u(?=r)|(?<=mm)e$|(?<=..[^s])s$")
_NUMBERS = {
    word: str(number)
    for series in (
        "i ii iii iv v vi vii viii ix x",
        "one two three four five six seven eight nine ten",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
    )
    for number, word in enumerate(series.split(), 1)
}
_LETTERED = re.compile(r"\b(?:part|type|section|volume|series) ([a-h])\b")
_NEGATIONS = frozenset({"no", "not", "without"})


def words_of(text: str) -> list[str]:
    """Folded words. In scripts that have no spaces, each character counts as one."""
    words = fold_words(text)
    if text.isascii() or not any(map(is_cjk, set(text))):
        return words
    return [piece for word in words for piece in (word if any(map(is_cjk, word)) else [word])]


class Likeness(IntEnum):
    OTHER = 0
    UNKNOWN = 1  # one of the two is missing
    SIMILAR = 2  # two thirds of the words are shared
    WITHIN = 3  # one lacks a subtitle, or a few words
    SAME = 4  # but for spelling


@dataclass(frozen=True)
class Title:
    forms: list[list[str]]  # the words of the title, and of any translation that follows it
    letters: str
    numbers: frozenset[str]
    name: str  # the one that it coins, as in "BERT: ..."
    notice: str | None  # "correction", "reply" or "comment", if it is one on another paper

    @classmethod
    def of(cls, title: str) -> "Title":
        text = _LATER_NOTICE.sub("", fold(title[:_LONGEST_TITLE]))
        notice = next((kind for kind, form in _NOTICE_PATTERNS.items() if form.search(text)), None)
        if notice and words_of(rest := _NOTICE_PATTERNS[notice].sub("", text)):
            text = rest
        translations = []
        while (bracket := _CLOSING_BRACKET.search(text)) and words_of(text[: bracket.start()]):
            text = text[: bracket.start()]
            if len(words := _spelt_alike(bracket[1] or "")) >= _TELLING_WORDS:
                translations.append(words)
        words = _spelt_alike(text)
        numbers = frozenset([*re.findall(r"\d+", " ".join(words)), *_LETTERED.findall(text)])
        forms = [words, *translations] if words else []
        return cls(forms, squash(text), numbers, squash(coined_name(title, "")), notice)

    @property
    def words(self) -> list[str]:
        return self.forms[0] if self.forms else []

    @property
    def is_generic(self) -> bool:
        """Whether any issue of any journal could carry it."""
        return all(_GENERIC.issuperset(form) for form in self.forms)

    @property
    def is_telling(self) -> bool:
        """Whether it is too long for two papers to have it by chance."""
        return not self.is_generic and len(self.words) >= _TELLING_WORDS

    def likeness(self, other: "Title") -> Likeness:
        if self.letters and self.letters == other.letters:
            return Likeness.SAME
        found = (_likeness(ours, theirs) for ours in self.forms for theirs in other.forms)
        return max(found, default=Likeness.UNKNOWN)


def _likeness(ours: list[str], theirs: list[str]) -> Likeness:
    shared = set(ours) & set(theirs)
    rests = ["".join(word for word in title if word not in shared) for title in (ours, theirs)]
    shorter, longer = sorted(rests, key=len)
    slips = max(len(longer) // _LETTERS_PER_SLIP, len(shorter) >= 4 and len(shared) >= 3)
    start, whole = sorted(("".join(ours), "".join(theirs)), key=len)
    if start == whole or OSA.distance(shorter, longer) <= slips:
        return Likeness.SAME
    if not shorter or whole.startswith(start):
        return Likeness.WITHIN
    return Likeness.SIMILAR if 3 * len(shared) >= len(ours) + len(theirs) else Likeness.OTHER


def _spelt_alike(text: str) -> list[str]:
    """The words that matter, with "β" as "beta", "II" as "2", and "tumours" as "tumor"."""
    text = _GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1]} ", text)
    words = [_NUMBERS.get(word, word) for word in words_of(text)]
    kept = [word for word in words if word not in STOP_WORDS or word in _NEGATIONS] or words
    return [_BRITISH.sub("", word).replace("z", "s").replace("mm", "m") for word in kept]


_GENERIC = frozenset(
    _spelt_alike(
        """abstracts acknowledgements announcements annual author board book brief call case chair
        chief comments commentary conclusion contents correction correspondence discussion editor
        editorial erratum foreword front guest highlights index introduction issue keynote letter
        matter meeting message news note obituary overview papers preface president proceedings
        reply report response review reviewers section special summary table update welcome"""
    )
)
