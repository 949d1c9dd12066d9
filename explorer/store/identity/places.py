"""Where and when a record says that its paper appeared, and whether two venues are one."""

import re
from dataclasses import dataclass
from functools import lru_cache

from explorer.paper import Paper
from explorer.text.folding import fold, fold_words
from explorer.text.identifiers import identifiers_of
from explorer.text.terms import STOP_WORDS

_PREPRINT_SERVER = re.compile(
    r"rxiv|\bcorr\b|preprint|\bssrn\b|research ?square|authorea|eprint archive|working paper"
    r"|discussion paper|submitted to|under review|\bsubmission\b"
)
# bioRxiv and medRxiv share 10.1101 with journals, whose DOIs go on with letters.
_PREPRINT_DOI = re.compile(
    r"10\.(?:1101/\d|2139/|21203/|20944/|26434/|3123[45]/|31219/|36227/|22541/|3386/|64898/)"
)
_UNPUBLISHED = re.compile(r"reject|withdraw", re.I)
_PAGES = re.compile(
    r"(?:pp?\.\s*)?(?P<prefix>[a-z]{0,4})(?P<first>\d{1,9})[a-z]?"
    r"(?:\s*[-–—]+\s*[a-z]{0,4}(?P<last>\d{1,9})[a-z]?)?(?:$|[,;.+]|\s(?!p))",
    re.I,
)
_NUMBER = re.compile(r"\d{1,9}")
_FIRST_ARTICLE_NUMBER = 100_000
_LONGEST_NAME = 300
# What follows one of these is a subtitle, a translation, a place or an acronym.
_ASIDE = re.compile(r"[;:=,/()\[\]]|\s[-–]+\s|(?<=\w{7})\.\s(?=\w{7})")
_FILLING = STOP_WORDS - {"am"} | {"annual", "de", "der", "des", "et", "fur", "la", "proc"}
_FILLING |= {"proceedings", "und"}
_TELLING_WORDS = 3


@dataclass(frozen=True)
class Pages:
    first: int
    last: int
    prefix: str  # "S" or another capital in a supplement; "e" or another small letter online

    @classmethod
    def of(cls, text: str) -> "Pages | None":
        """From "434--44", "pp. S12-S14" or "e158"; not from "215 p", "Suppl-29" or "12-Aug"."""
        found = _PAGES.match(text)
        if not found:
            return None
        first, last = found["first"], found["last"] or found["first"]
        last = first[: max(len(first) - len(last), 0)] + last
        return cls(int(first), max(int(first), int(last)), found["prefix"])

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    @property
    def may_be_unpaged(self) -> bool:
        """An online article is given as 1-14 by one database, and by its number by another."""
        return self.first == 1 or self.first >= _FIRST_ARTICLE_NUMBER or self.prefix.islower()

    @property
    def is_in_supplement(self) -> bool:
        return self.prefix.upper() == "S"


@dataclass(frozen=True)
class Place:
    identifiers: dict[str, str]
    venue: str | None
    year: int | None
    volume: int | None
    issue: int | None
    pages: Pages | None
    is_preprint: bool

    @classmethod
    def of(cls, record: Paper) -> "Place":
        identifiers = identifiers_of(record)
        volume, issue, pages, pmid = (
            str(record.fields.get(name, "")) for name in ("volume", "number", "pages", "pmid")
        )
        if pmid:
            identifiers["pmid"] = pmid
        if _is_preprint(record, identifiers):
            return cls(identifiers, record.venue, record.year, None, None, None, True)
        # Some databases put the year where there is no volume.
        number = _number(volume.removeprefix(str(record.year)))
        return cls(
            identifiers, record.venue, record.year, number, _number(issue), Pages.of(pages), False
        )

    @property
    def is_unknown(self) -> bool:
        return not (self.venue or self.volume or self.pages or "doi" in self.identifiers)


def _is_preprint(record: Paper, identifiers: dict[str, str]) -> bool:
    """A submission that was turned down counts as one: it may yet appear elsewhere."""
    doi = identifiers.get("doi", "")
    # A published paper often links to its preprint, so a link tells only where nothing else does.
    link = "arxiv" if "arxiv" in identifiers else record.url
    return bool(
        _PREPRINT_DOI.match(doi)
        or _PREPRINT_SERVER.search(fold(record.venue or doi or link or ""))
        or _UNPUBLISHED.search(str(record.fields.get("decision", "")))
    )


def _number(text: str) -> int | None:
    found = _NUMBER.search(text)
    return int(found[0]) or None if found else None


@lru_cache(maxsize=4096)
def same_venue(first: str, second: str) -> bool:
    return any(
        _stands_for(ours, theirs) or _stands_for(theirs, ours)
        for ours in _names(first)
        for theirs in _names(second)
    )


def _names(venue: str) -> list[list[str]]:
    """The whole name, its first part, and any acronym in it, without years and ordinals."""
    venue = venue[:_LONGEST_NAME]
    acronyms = [] if venue.isupper() else re.findall(r"[(,] ?([A-Z]{3,})\b|^([A-Z]{3,}) ?:", venue)
    texts = [venue, _ASIDE.split(fold(venue))[0], *map("".join, acronyms)]
    names = [
        [word for word in fold_words(text) if word not in _FILLING and not word[0].isdigit()]
        for text in texts
    ]
    return [name for name in names if name] or [[fold(venue)]]


def _stands_for(short: list[str], full: list[str]) -> bool:
    if len(short) == 1 and len(full) > 1:
        return _is_acronym(short[0], full) or _is_acronym(short[0], full[1:])
    # "Cancer" is not "Cancer Research", but a long name is often given with words left out.
    if len(short) != len(full) and len(short) < _TELLING_WORDS:
        return False
    words = iter(full)
    return all(any(_is_shortened(piece, word) for word in words) for piece in short)


def _is_shortened(short: str, word: str) -> bool:
    """As "j", "rehabil" and "natl" are."""
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def _is_acronym(short: str, words: list[str]) -> bool:
    """Whether it is the beginnings of the words, as "iclr" and "neurips" are."""
    rests = {short}
    for word in words:
        rests = {
            rest[length:]
            for rest in rests
            for length in range(1, min(len(rest), 4) + 1)
            if word.startswith(rest[:length])
        }
    return len(words) > 1 and "" in rests
