"""`cite`: what has this draft failed to cite?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from explorer.errors import ExplorerError
from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.choices import Choices
from explorer.search.pipeline import Ranker
from explorer.search.versions import is_same_work, rows_of, word_runs
from explorer.store.papers import papers_at
from explorer.tools.cite.citations import Citations, Passage
from explorer.tools.cite.cited import Cited, Named, bibliographies
from explorer.tools.cite.claims import claims_of
from explorer.tools.cite.draft import Draft, section_named
from explorer.tools.cite.draft_formats import read_draft
from explorer.tools.cite.missing import most_missed
from explorer.tools.cite.suggestions import match_claims, suggestions

_MOST_PASSAGES = 10_000
_SPARE = 3  # the draft's own paper, and second versions of others, are taken out of a ranking
# The share of a paper's runs of three words that the draft has.
_IN_THE_ABSTRACT = 0.35
_ANYWHERE = 0.6
_FEWEST_RUNS = 25
_TITLE_LINES = 4


def cite(
    snapshot: Snapshot,
    path: Named | None,
    text: str | None,
    bib: Named | Sequence[Named],
    choices: Choices,
) -> Citations:
    draft, folder = read_draft(path, text)
    claims = list(islice(claims_of(draft), _MOST_PASSAGES + 1))
    if len(claims) > _MOST_PASSAGES:
        raise ExplorerError(
            f"{draft.name} has over {_MOST_PASSAGES:,} passages. Check it a chapter at a time."
        )
    if not claims:
        draft.note(f"{draft.name} has no passage that makes a claim. Give whole sentences.")
    cited = Cited(snapshot, draft, bibliographies(draft, folder, bib))

    ranker = Ranker(snapshot, replace(choices, limit=choices.limit + _SPARE))
    rankings, to_the_draft = match_claims(ranker, claims)
    draft.notes += ranker.notes
    papers = papers_at(snapshot.db, {candidate.row for best in rankings for candidate in best})
    own = papers_at(snapshot.db, _own_rows(snapshot, draft, papers))
    if own_paper := next(iter(own.values()), None):
        draft.note(
            f'The library has this draft\'s own paper, "{own_paper.label}" ({own_paper.id}). '
            "It is not suggested."
        )
    others = {row: paper for row, paper in papers.items() if row not in own}
    passages = [
        Passage(
            claim.text,
            *claim.place,
            list(islice(suggestions(snapshot, claim, best, others, cited), choices.limit)),
        )
        for claim, best in zip(claims, rankings, strict=True)
    ]
    on_subject = {papers[row].id: cosine for row, cosine in to_the_draft.items()}
    missing = most_missed(claims, passages, on_subject)
    return Citations(missing, passages, draft.notes, cited.keys_in_use, draft.files)


def _own_rows(snapshot: Snapshot, draft: Draft, near: Mapping[int, Paper]) -> list[int]:
    """The draft's own paper, which a library may hold as a preprint or an earlier submission.

    It is found by its title, or among the `near` papers by the wording of its abstract.
    """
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
