"""The papers that a query names outright: by id, DOI, link, title or coined name."""

from explorer.ranking.scope import as_rows
from explorer.snapshot import Snapshot
from explorer.store.lookup import rows_identified, rows_titled
from explorer.store.papers import papers_at
from explorer.text.folding import squash
from explorer.text.names import coined_name, looks_coined, same_name
from explorer.text.terms import terms_of
from explorer_index.arrays import Rows

_LONGEST_NAME = 4  # words, counting the parts of "VL-ICL Bench"
_PAPERS_TO_INSPECT = 30
_FEW_USERS = 10


def papers_named(snapshot: Snapshot, text: str) -> Rows:
    db = snapshot.db
    rows = rows_identified(db, text) or rows_titled(db, text)
    return as_rows(rows or _with_id(snapshot, text) or _coining(snapshot, text))


def _with_id(snapshot: Snapshot, text: str) -> list[int]:
    """An id that is also a word, such as "2020", is searched as the word."""
    query = "SELECT row FROM names JOIN rows USING (paper) WHERE name = ?"
    rows = [row for (row,) in snapshot.db.execute(query, [text])]
    words = terms_of(text).words
    return [] if rows and words and len(snapshot.keywords.rows_with("words", words)) else rows


def _coining(snapshot: Snapshot, text: str) -> list[int]:
    """A paper uses its own name the most, so only the best few by words need be read."""
    terms, index, name = terms_of(text), snapshot.keywords, squash(text)
    if not 0 < len(terms.words) <= _LONGEST_NAME:
        return []
    boosts = {("title", term): 1.0 for term in terms.stems + terms.pairs}
    boosts |= {("words", word): 1.0 for word in [*terms.words, name]}
    _, rows = index.search(index.matcher(boosts), _PAPERS_TO_INSPECT)
    is_common = len(index.rows_with("words", terms.words)) > _FEW_USERS

    def fits(coined: str) -> bool:
        # "safe" is a word, whatever one paper calls SAFE.
        return same_name(coined, text) and (
            not is_common or (coined == text and looks_coined(text))
        )

    return [
        row
        for row, paper in papers_at(snapshot.db, rows).items()
        if fits(coined_name(paper.title, ""))
        or (name in squash(paper.abstract) and fits(coined_name("", paper.abstract)))
    ]
