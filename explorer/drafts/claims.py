"""From paragraphs to the passages that make a claim."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from explorer.drafts.draft import Draft, Line, Place
from explorer.text.sentences import sentences_of
from explorer.text.stopwords import ACADEMIC_WORDS
from explorer.text.terms import stem_of, terms_of

# In words. One sentence is often too little to search by, and a paragraph makes several claims.
_ENOUGH = 22
_FRAGMENT = 10
_MOST = 70
_LONGEST_SENTENCE = 1_500  # characters; text with no full stops is cut here
_FEWEST_TERMS = 3

_CITATION = re.compile(
    r"""\s?(?: \[@[^\[\]]*\] | (?<!\S)@\w[\w:-]* | \[\d[\d,;\s–-]*\]
    | \((?=[^()]*?[^\W\d][.,]*\ (?:19|20)\d\d[a-z]?[,;)])[^()]{1,400}\)
    | (?:\b[A-Z][\w-]{1,30}(?:\ et\ al\.|\ (?:and|&)\ [A-Z][\w-]+)?\ )\((?:19|20)\d\d[a-z]?\) )""",
    re.X,
)
_CITATION_AS_SUBJECT = re.compile(r"(?<=[a-z)\]]{2}[.!?]) (?=(?:\[@[^\[\]]*\]|@\S+) [a-z])")
_REFERS_BACK = re.compile(
    r"(?:This(?! paper| work)|These|That|Those|Such|It|Its|They|Their|Both|Neither)\b"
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

    @property
    def query(self) -> str:
        """Authors' names and cite keys would only distract the ranker."""
        return _CITATION.sub("", self.text).replace("…", "").strip()

    @property
    def has_citation(self) -> bool:
        return _CITATION.search(self.text) is not None


def claims_of(draft: Draft) -> Iterator[Claim]:
    for paragraph in draft.paragraphs:
        for claim in _grouped(paragraph):
            stems = terms_of(claim.query).stems
            words = {stem for stem in stems if not stem[0].isdigit()}
            is_prose = sum(stem[0].isdigit() for stem in stems) < len(stems) / 2
            if is_prose and len(words) >= _FEWEST_TERMS and not words <= _COMMON_STEMS:
                yield claim


def _grouped(paragraph: list[Line]) -> Iterator[Claim]:
    held: Claim | None = None
    for sentence in _sentences(paragraph):
        is_signpost = _SIGNPOST.match(sentence.text) is not None
        if held and not is_signpost and _continues(held, sentence):
            held = Claim(f"{held.text} {sentence.text}", held.place)
            continue
        if held:
            yield held
        held = None if is_signpost else sentence
    if held:
        yield held


def _continues(held: Claim, sentence: Claim) -> bool:
    before, added = (len(terms_of(claim.query).words) for claim in (held, sentence))
    if before + added > _MOST or held.place.file != sentence.place.file:
        return False
    if min(before, added) < _FRAGMENT or _REFERS_BACK.match(sentence.text):
        return True
    # A sentence that cites is a claim of its own, and would hide its neighbour's lack of a source.
    return before < _ENOUGH and not (held.has_citation or sentence.has_citation)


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
