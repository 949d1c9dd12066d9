"""Which of the library's papers a record from outside is, in any of its versions.

Looser than the identity that merges records: a preprint and its published form are one work here.
"""

import re

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.store import keys
from explorer.store.papers import papers_at
from explorer.text.folding import fold_words, squash
from explorer.text.identifiers import identifiers_of
from explorer.text.mentions import identifiers_mentioned
from explorer.text.names import coined_name, looks_coined
from explorer.text.terms import terms_of

_TELLING_TITLE = 20  # letters; many papers are called "Editorial" or "Book reviews"
_YEARS_APART = 3
_RIVAL_TITLES = 3
_MOST_VERSIONS = 100
_MOST_USERS = 20  # of a coined name
_MOST_LISTED_USERS = 2000
_SHARED_TITLE = 0.75
_SHARED_WORDING = 0.5
_NUMBER = re.compile(r"v?\d[\d.]*|[ivx]{1,4}")


def rows_of(snapshot: Snapshot, paper: Paper, *, retitled: bool = True) -> list[int]:
    """The rows with the paper's DOI, arXiv id, title or abstract, and their other versions.

    `retitled` also looks for a version whose title has changed, which costs a keyword search.
    """
    rows = _identified(snapshot, paper)
    # A record may give only an arXiv id, while the published version shares only the title.
    for version in (paper, *papers_at(snapshot.db, rows).values()):
        rows |= _identified(snapshot, version)
        rivals = _sharing(snapshot, keys.key("title", squash(version.title)))
        rivals |= _named(snapshot, version)
        if retitled and version.authors:
            rivals |= _titled_alike(snapshot, version.title)
        if rivals := rivals - rows:
            found = papers_at(snapshot.db, rivals)
            rows |= {row for row, rival in found.items() if is_same_work(version, rival)}
    return sorted(rows | _untitled(snapshot, paper.title) if retitled else rows)


def is_same_work(one: Paper, other: Paper) -> bool:
    """Judged by title, authors and abstract. What either lacks counts neither way."""
    if one.abstract and one.abstract == other.abstract and not (one.title and other.title):
        return True
    ours, theirs = _name_parts(one), _name_parts(other)
    if not squash(one.title) or (ours and theirs and ours.isdisjoint(theirs)):
        return False
    far_apart = bool(one.year and other.year and abs(one.year - other.year) > _YEARS_APART)
    if squash(one.title) == squash(other.title):
        return len(squash(one.title)) >= _TELLING_TITLE or not (far_apart or _differ(one, other))
    return bool(ours and theirs) and not far_apart and _is_retitled(one, other)


def users_of(snapshot: Snapshot, name: str) -> list[int] | None:
    """The rows that use a coined name. None if so many may that it is a term of the field."""
    index, words = snapshot.keywords, terms_of(name).words
    if min(index.frequency(("words", word)) for word in words) > _MOST_LISTED_USERS:
        return None
    return list(map(int, index.rows_with("words", words)))


def word_runs(text: str) -> set[tuple[str, str, str]]:
    words = fold_words(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def _identified(snapshot: Snapshot, paper: Paper) -> set[int]:
    # Google Scholar gives an arXiv id only as the journal's name.
    asides = [paper.venue, *map(paper.fields.get, ("note", "howpublished", "volume", "extra"))]
    mentioned = identifiers_mentioned(" ".join(map(str, filter(None, asides))))
    wanted = [keys.key(*item) for item in identifiers_of(paper).items()]
    wanted += [keys.key(*item) for item in mentioned if item[0] == "arxiv"]
    if abstract := squash(paper.abstract):
        wanted.append(keys.key("abstract", abstract))
    return {row for key in wanted for row in _sharing(snapshot, key)}


def _sharing(snapshot: Snapshot, key: int) -> set[int]:
    """No rows if it is too common to tell a work, as "Editorial" or a publisher's notice is."""
    query = "SELECT row FROM keys JOIN rows USING (paper) WHERE key = ? LIMIT ?"
    rows = {row for (row,) in snapshot.db.execute(query, [key, _MOST_VERSIONS + 1])}
    return rows if len(rows) <= _MOST_VERSIONS else set()


def _named(snapshot: Snapshot, paper: Paper) -> set[int]:
    """Our own exports carry our ids. Anyone else's ids may clash with them, so these are rivals."""
    query = "SELECT row FROM names JOIN rows USING (paper) WHERE name IN (?, ?)"
    names = [paper.id, str(paper.fields.get("paper_id", ""))]
    return {row for (row,) in snapshot.db.execute(query, names)}


def _untitled(snapshot: Snapshot, title: str) -> set[int]:
    """Bare abstracts that coin the name which the title opens with."""
    if not looks_coined(name := coined_name(title, "")):
        return set()
    users = users_of(snapshot, name) or []
    found = papers_at(snapshot.db, users[:_MOST_USERS]).items()
    return {row for row, one in found if not one.title and coined_name("", one.abstract) == name}


def _titled_alike(snapshot: Snapshot, title: str) -> set[int]:
    index, boosts = snapshot.keywords, {("title", stem): 1.0 for stem in terms_of(title).stems}
    return set(index.candidates(boosts, _RIVAL_TITLES).tolist()) if boosts else set()


def _shared_wording(text: str, other: str) -> float:
    """The share of the first text's runs of three words that the other has too."""
    runs = word_runs(text)
    return len(runs & word_runs(other)) / max(len(runs), 1)


def _differ(one: Paper, other: Paper) -> bool:
    if one.abstract and other.abstract and one.abstract != other.abstract:
        return _shared_wording(one.abstract, other.abstract) < _SHARED_WORDING / 2
    dois = [identifiers_of(paper).get("doi") for paper in (one, other)]
    return all(dois) and dois[0] != dois[1]


def _is_retitled(one: Paper, other: Paper) -> bool:
    """Of two papers with an author in common. Parts I and II, or "for text" and "for images",
    are different works: a title may gain or lose words, but not swap them.
    """
    fewer, more = sorted((set(terms_of(p.title).stems) for p in (one, other)), key=len)
    if not fewer or _numbers(one.title) != _numbers(other.title):
        return False
    if _shared_wording(one.abstract, other.abstract) >= _SHARED_WORDING:
        return True
    if set(fold_words(one.authors[0])).isdisjoint(fold_words(other.authors[0])):
        return False
    name, colon, _ = one.title.partition(":")
    if colon and name == coined_name(other.title, "") and other.title.startswith(f"{name}:"):
        return True
    return fewer <= more and len(fewer) >= _SHARED_TITLE * len(more)


def _numbers(title: str) -> set[str]:
    return set(filter(_NUMBER.fullmatch, terms_of(title).words))


def _name_parts(paper: Paper) -> set[str]:
    """Sources disagree on which part is the family name, so every part but initials counts."""
    parts = {part for name in paper.authors for part in fold_words(name) if len(part) > 1}
    return parts - {"anonymous", "authors", "et", "al"}
