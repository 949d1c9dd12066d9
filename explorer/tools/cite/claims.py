"""From paragraphs to the passages that make a claim."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from explorer.text.passages import sentences_of
from explorer.text.terms import ACADEMIC_WORDS, stem_of, terms_of
from explorer.tools.cite.draft import Draft, Line, Place

# In stems. A sentence is the unit that a citation backs, unless it says too little to search by.
_THIN = 7
_SHORT_PARAGRAPH = 22  # this makes one point, in however many sentences
_MOST = 36
_LONGEST_SENTENCE = 1_500  # characters; text with no full stops is cut here
_FEWEST_TERMS = 3

# By key, by number, as "(Quill, 2021)" and as "Quill et al. (2021)".
_CITATION = re.compile(
    r"""\s?(?: \[@[^\[\]]*\] | (?<!\S)@\w[\w:-]* | \[\d[\d,;\s–-]*\]
    | [(\[](?=[^()\[\]]{0,400}?[^\W\d][.,]*\ (?:19|20)\d\d[a-z]?[,;)\]])[^()\[\]]{1,400}[)\]]
    | \b[A-Z][\w-]{1,30}(?:\ et\ al\.|\ (?:and|&)\ [A-Z][\w-]+)?
      \ [(\[](?:19|20)\d\d[a-z]?[)\]] )""",
    re.X,
)
_CITATION_AS_SUBJECT = re.compile(r"(?<=[a-z)\]]{2}[.!?]) (?=(?:\[@[^\[\]]*\]|@\S+) [a-z])")
_REFERS_BACK = re.compile(
    r"(?:This(?! paper| work)|These|That|Those|Such|It(?! is| has been)|Its|They|Their|Both"
    r"|Neither)\b"
    r"|For (?:example|instance)|In (?:particular|other words)|Specifically"
)
_PART = r"(?:Section|Sec\.|Table|Figure|Fig\.|Appendix|Chapter|Algorithm|§) ?(?:…|[\dA-Z][\d.]*\b)"
_SIGNPOST = re.compile(
    rf"(?:(?:Finally|Then|Next), )?(?:[Ii]n |See )?(?:{_PART}|… )[^.;]{{0,20}}?"
    r"\b(?:we|shows|lists|gives|reports|presents|describes|reviews|discusses|introduces|contains"
    r"|summari[sz]es|concludes|compares|illustrates|provides|covers|has|for)\b(?! that)"
    r"|The (?:rest|remainder) of (?:this|the) |(?:This|The) \w+ is (?:organi[sz]ed|structured)"
    r"|We (?:would like to |also )?(?:thank|are grateful)|This (?:work|research) was (?:supp|fund)"
    r"|(?:Our |The )?(?:[Cc]ode|[Dd]ata)[\w ]{0,20} (?:is|are|will be) [\w ]{0,20}(?:availa|releas)"
    r"|(?:Keywords|Index Terms|TODO)\b"
)
_COMMON_STEMS = frozenset(map(stem_of, ACADEMIC_WORDS))


@dataclass(frozen=True)
class Claim:
    text: str
    place: Place
    paragraph: int = 0

    @cached_property
    def query(self) -> str:
        """Authors' names and cite keys would only distract the ranker."""
        return _CITATION.sub("", self.text).replace("…", "").strip()

    @cached_property
    def stems(self) -> list[str]:
        return terms_of(self.query).stems


def has_citation(text: str) -> bool:
    return _CITATION.search(text) is not None


def claims_of(draft: Draft) -> Iterator[Claim]:
    for number, paragraph in enumerate(draft.paragraphs):
        for claim in _grouped(list(_sentences(paragraph))):
            words = [stem for stem in claim.stems if not stem[0].isdigit()]
            is_prose = len(set(words)) >= _FEWEST_TERMS and len(words) > len(claim.stems) / 2
            if is_prose and not _COMMON_STEMS.issuperset(words):
                yield replace(claim, paragraph=number)


def _grouped(sentences: list[Claim]) -> Iterator[Claim]:
    is_short = sum(len(sentence.stems) for sentence in sentences) <= _SHORT_PARAGRAPH
    held: Claim | None = None
    for sentence in sentences:
        is_signpost = _SIGNPOST.match(sentence.text) is not None
        has_room = held and len(held.text) < _LONGEST_SENTENCE and not is_signpost
        if held and has_room and (is_short or _continues(held, sentence)):
            held = Claim(f"{held.text} {sentence.text}", held.place)
            continue
        if held:
            yield held
        held = None if is_signpost else sentence
    if held:
        yield held


def _continues(held: Claim, sentence: Claim) -> bool:
    sizes = len(held.stems), len(sentence.stems)
    return sum(sizes) <= _MOST and (min(sizes) < _THIN or bool(_REFERS_BACK.match(sentence.text)))


def _sentences(paragraph: list[Line]) -> Iterator[Claim]:
    text = " ".join(line.text for line in paragraph)
    line_ends = list(accumulate(len(line.text) + 1 for line in paragraph))
    position = 0
    for stretch in _CITATION_AS_SUBJECT.split(text):
        for sentence in sentences_of(stretch):
            position = text.index(sentence, position)
            for start in range(0, len(sentence), _LONGEST_SENTENCE):
                line = paragraph[bisect_right(line_ends, position + start)]
                piece = sentence[start : start + _LONGEST_SENTENCE]
                yield Claim(re.sub(r" (?=[.,;](?: |$))", "", piece), line.place)
            position += len(sentence)
