"""Records from outside, such as a bibliography's, and which of the library's papers each is."""

from collections.abc import Iterable

from explorer.errors import SourceError
from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.read.clean import to_paper
from explorer.read.papers import Cleaner, papers_in
from explorer.read.sources import Source
from explorer.results import Skipped
from explorer.store import keys
from explorer.store.identity.fingerprint import Fingerprint
from explorer.store.identity.rules import Strictness, same_paper
from explorer.store.lookup import rows_named
from explorer.store.papers import papers_at
from explorer.text.identifiers import identifiers_mentioned
from explorer.text.names import coined_name, looks_coined
from explorer.text.terms import terms_of

_MOST_FAULTS = 5  # told for one source
_RIVAL_TITLES = 3
_MOST_VERSIONS = 100
_MOST_USERS = 20  # of a coined name
_MOST_LISTED_USERS = 2000


def entries_of(
    snapshot: Snapshot, source: Source, notes: list[str], cleaned: Cleaner = to_paper
) -> list[Paper]:
    """A broken source costs only its broken entries."""
    entries: list[Paper] = []
    lost: list[Skipped] = []
    try:
        entries.extend(papers_in(source, snapshot.progress, lost, cleaned))
    except SourceError as error:
        notes.append(f"{error} Until then, what could not be read counts as not listed there.")
    notes += [f"Skipped an entry ({fault.place}): {fault.reason}." for fault in lost[:_MOST_FAULTS]]
    if len(lost) > _MOST_FAULTS:
        notes.append(f"Skipped {len(lost) - _MOST_FAULTS:,} more of {source.name}.")
    return entries


def rows_of(snapshot: Snapshot, paper: Paper, *, retitled: bool = True) -> list[int]:
    """The rows with the paper's DOI, arXiv id, title or abstract, and their other versions.

    `retitled` also looks for a version whose title has changed, which costs a keyword search.
    """
    given = Fingerprint(paper)
    rows = _identified(snapshot, given)
    # A record may give only an arXiv id, while the published version shares only the title.
    stored = list(map(Fingerprint, papers_at(snapshot.db, rows).values()))
    rows.update(*(_identified(snapshot, version) for version in stored))
    versions = [given, *stored]
    rivals = {row for version in versions for row in _namesakes(snapshot, version)}
    if retitled:
        for title in {one.record.title for one in versions if one.record.authors}:
            boosts = {("title", stem): 1.0 for stem in terms_of(title).stems}
            rivals.update(snapshot.keywords.candidates(boosts, _RIVAL_TITLES).tolist())
        rows |= _untitled(snapshot, paper.title)
    found = papers_at(snapshot.db, rivals - rows).items()
    return sorted(rows.union(row for row, one in found if is_version(Fingerprint(one), versions)))


def with_versions(snapshot: Snapshot, rows: Iterable[int]) -> set[int]:
    papers = papers_at(snapshot.db, rows)
    return set(papers).union(*(rows_of(snapshot, paper) for paper in papers.values()))


def is_version(paper: Fingerprint, of: Iterable[Fingerprint]) -> bool:
    return any(same_paper(other, paper, Strictness.ANY_VERSION) for other in of)


def users_of(snapshot: Snapshot, name: str) -> list[int] | None:
    """The rows that use a coined name. None if so many may that it is a term of the field."""
    index, words = snapshot.keywords, terms_of(name).words
    if min(index.frequency(("words", word)) for word in words) > _MOST_LISTED_USERS:
        return None
    return list(map(int, index.rows_with("words", words)))


def _identified(snapshot: Snapshot, version: Fingerprint) -> set[int]:
    paper = version.record
    # Google Scholar gives an arXiv id only as the journal's name.
    asides = [paper.venue, *map(paper.fields.get, ("note", "howpublished", "volume", "extra"))]
    mentioned = identifiers_mentioned(" ".join(map(str, filter(None, asides))))
    wanted = [keys.key(*item) for item in version.identifiers.items()]
    wanted += [keys.key(*item) for item in mentioned if item[0] == "arxiv"]
    if version.plain_abstract:
        wanted.append(keys.key("abstract", version.plain_abstract))
    return {row for key in wanted for row in _sharing(snapshot, key)}


def _sharing(snapshot: Snapshot, key: int) -> set[int]:
    """No rows if it is too common to tell a work, as "Editorial" or a publisher's notice is."""
    rows = set(keys.rows_with(snapshot.db, key, _MOST_VERSIONS + 1))
    return rows if len(rows) <= _MOST_VERSIONS else set()


def _namesakes(snapshot: Snapshot, version: Fingerprint) -> set[int]:
    """By title or by id. Our own exports carry our ids, but anyone else's may clash with them."""
    names = [version.record.id, str(version.record.fields.get("paper_id", ""))]
    rows = _sharing(snapshot, keys.key("title", version.plain_title))
    return rows.union(*(rows_named(snapshot.db, name) for name in names))


def _untitled(snapshot: Snapshot, title: str) -> set[int]:
    """Bare abstracts that coin the name which the title opens with."""
    if not looks_coined(name := coined_name(title, "")):
        return set()
    users = users_of(snapshot, name) or []
    found = papers_at(snapshot.db, users[:_MOST_USERS]).items()
    return {row for row, one in found if not one.title and coined_name("", one.abstract) == name}
