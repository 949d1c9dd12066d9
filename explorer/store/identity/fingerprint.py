"""When two records are one paper. Cautious by design: looser likeness is only ever proposed."""

import json
from dataclasses import dataclass

from explorer.paper import Paper
from explorer.store import keys
from explorer.store.database import Database
from explorer.store.papers import records_of
from explorer.text.folding import squash
from explorer.text.identifiers import identifiers_of

# A shorter abstract may be a journal's boilerplate.
MIN_TELLING_ABSTRACT = 200
_EXCLUSIVE_SCHEMES = ("doi", "openreview")
_SCHEME_NAMES = {"doi": "DOI", "arxiv": "arXiv id", "openreview": "OpenReview id"}
_IDENTICAL = "identical records"
_MOST_CANDIDATES = 50


@dataclass(frozen=True)
class Fingerprint:
    """A record in the form in which it is compared."""

    record: Paper
    title: str
    abstract: str
    identifiers: dict[str, str]
    content: int  # a key of everything but the id

    @classmethod
    def of(cls, record: Paper) -> "Fingerprint":
        identifiers = identifiers_of(record)
        rest = record.to_dict() | {"id": identifiers, "aliases": None, "abstract": None}
        content = keys.key("content", json.dumps(rest, sort_keys=True), record.abstract)
        return cls(record, squash(record.title), squash(record.abstract), identifiers, content)

    @property
    def has_telling_abstract(self) -> bool:
        return len(self.record.abstract) >= MIN_TELLING_ABSTRACT and bool(self.abstract)

    def stored_keys(self) -> list[int]:
        """What its paper can be found by, for merging and for the user."""
        found = [self.content, *(keys.key(*item) for item in self.identifiers.items())]
        if self.record.url:
            found.append(keys.url_key(self.record.url))
        if self.title:
            found.append(keys.key("title", self.title))
            found += [keys.key(*item, self.title) for item in self.identifiers.items()]
        if self.has_telling_abstract:
            found.append(keys.key("abstract", self.abstract))
            found.append(keys.key("abstract", self.abstract, self.title))
        return found

    def merging_keys(self) -> dict[int, str]:
        """The keys of the papers that it may join, each with the reason."""
        reasons = {self.content: _IDENTICAL}
        for scheme, value in self.identifiers.items():
            if self.title:
                reasons[keys.key(scheme, value, self.title)] = f"same {_SCHEME_NAMES[scheme]}"
        if self.has_telling_abstract:
            titles = [(self.title,), ("",)] if self.title else [()]
            reasons |= {keys.key("abstract", self.abstract, *t): "same abstract" for t in titles}
        return reasons

    def clashes_with(self, other: "Fingerprint") -> bool:
        """Whether the two carry different DOIs or OpenReview ids."""
        ours, theirs = self.identifiers, other.identifiers
        return any(s in ours and s in theirs and ours[s] != theirs[s] for s in _EXCLUSIVE_SCHEMES)


def paper_to_join(db: Database, new: Fingerprint) -> tuple[int, str] | None:
    """The one paper that a new record fits, and why. A record that fits two joins neither."""
    candidates: dict[int, str] = {}
    for key, reason in new.merging_keys().items():
        for paper in keys.papers_with(db, key, _MOST_CANDIDATES):
            candidates.setdefault(paper, reason)
    fitting = [
        (paper, reason)
        for paper, reason in candidates.items()
        if reason == _IDENTICAL or all(_compatible(new, old) for old in records_of(db, paper))
    ]
    return fitting[0] if len(fitting) == 1 else None


def _compatible(new: Fingerprint, record: Paper) -> bool:
    old = Fingerprint.of(record)
    return not new.clashes_with(old) and not _differ(new.title, old.title)


def is_update(new: Fingerprint, old: Fingerprint) -> bool:
    """Whether a record is a later state of one that the same source gave before."""
    same_title = bool(new.title) and new.title == old.title
    same_abstract = bool(new.abstract) and new.abstract == old.abstract
    same_doi = "doi" in new.identifiers and new.identifiers["doi"] == old.identifiers.get("doi")
    evidence = same_title + same_abstract + same_doi
    if evidence and new.record.id and new.record.id == old.record.id:
        # Exports get renumbered, so another "Editorial" can land on the same id.
        return evidence > 1 or not new.clashes_with(old)
    if not evidence or new.clashes_with(old):
        return False
    if evidence > 1:
        return True
    # One field alone agrees. That is an edit unless something else says it is another paper.
    if _differ(new.record.year, old.record.year) or _other_authors(new.record, old.record):
        return False
    other_text = _differ(new.title, old.title) or _differ(new.abstract, old.abstract)
    return not (other_text and _differ(new.record.id, old.record.id))


def _differ(first: object, second: object) -> bool:
    return bool(first and second and first != second)


def _other_authors(first: Paper, second: Paper) -> bool:
    ours, theirs = set(map(squash, first.authors)), set(map(squash, second.authors))
    return bool(ours and theirs and ours.isdisjoint(theirs))
