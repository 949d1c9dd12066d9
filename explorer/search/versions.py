"""Which of the library's papers a record from outside is, in any of its versions."""

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.store import keys
from explorer.store.identity.fingerprint import Fingerprint
from explorer.store.identity.rules import Strictness, same_paper
from explorer.store.lookup import rows_named
from explorer.store.papers import papers_at
from explorer.text.folding import fold_words, squash
from explorer.text.identifiers import identifiers_mentioned, identifiers_of
from explorer.text.names import coined_name, looks_coined
from explorer.text.terms import terms_of

_RIVAL_TITLES = 3
_MOST_VERSIONS = 100
_MOST_USERS = 20  # of a coined name
_MOST_LISTED_USERS = 2000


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
    return same_paper(Fingerprint(one), Fingerprint(other), Strictness.ANY_VERSION)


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
    rows = set(keys.rows_with(snapshot.db, key, _MOST_VERSIONS + 1))
    return rows if len(rows) <= _MOST_VERSIONS else set()


def _named(snapshot: Snapshot, paper: Paper) -> set[int]:
    """Our own exports carry our ids. Anyone else's ids may clash with them, so these are rivals."""
    names = [paper.id, str(paper.fields.get("paper_id", ""))]
    return {row for name in names for row in rows_named(snapshot.db, name)}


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
