"""The draft's own paper, which a library may hold as a preprint or an earlier submission."""

from collections.abc import Mapping

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.versions import is_same_work, rows_of, word_runs
from explorer.store.papers import papers_at
from explorer.tools.cite.draft import Draft, section_named

# The share of a paper's runs of three words that the draft has.
_IN_THE_ABSTRACT = 0.35
_ANYWHERE = 0.6
_FEWEST_RUNS = 25
_TITLE_LINES = 4


def own_rows(snapshot: Snapshot, draft: Draft, near: Mapping[int, Paper]) -> list[int]:
    """By its title, or among the `near` papers by the wording of its abstract."""
    titles = [draft.title] + [
        " ".join(draft.masthead[start : start + length + 1])
        for start in range(len(draft.masthead))
        for length in range(_TITLE_LINES)
    ]
    rows = {
        row
        for title in set(titles)
        if len(title.split()) > 1 and not section_named(title)
        for row in rows_of(snapshot, Paper(title=title))
    }
    if draft.abstract:
        rows.update(_echoed(draft.abstract, near, _IN_THE_ABSTRACT))
    elif not rows:
        prose = " ".join(line.text for paragraph in draft.paragraphs for line in paragraph)
        echoed = _echoed(prose, near, _ANYWHERE)
        # A text that repeats several papers is quoting them.
        if all(is_same_work(near[echoed[0]], near[row]) for row in echoed[1:]):
            rows.update(echoed)
    versions = (rows_of(snapshot, paper) for paper in papers_at(snapshot.db, rows).values())
    return sorted(rows.union(*versions))


def _echoed(text: str, papers: Mapping[int, Paper], share: float) -> list[int]:
    ours = word_runs(text)
    return [
        row
        for row, paper in papers.items()
        if len(runs := word_runs(paper.abstract)) >= _FEWEST_RUNS
        and len(runs & ours) >= share * len(runs)
    ]
