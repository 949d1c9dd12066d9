"""`cite`: what has this draft failed to cite?"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from explorer.errors import ExplorerError
from explorer.index.snapshot import Snapshot
from explorer.search.choices import Choices
from explorer.search.pipeline import Ranker
from explorer.store.papers import papers_at
from explorer.tools.cite.bibliography import Named, keys_of, read_bibliography
from explorer.tools.cite.citations import Citations, Passage
from explorer.tools.cite.cited import Cited
from explorer.tools.cite.claims import claims_of
from explorer.tools.cite.draft_formats import read_draft
from explorer.tools.cite.limits import MAX_PASSAGES
from explorer.tools.cite.missing import most_missed
from explorer.tools.cite.own_paper import own_rows
from explorer.tools.cite.suggestions import match_claims, suggestions

_SPARE = 3  # the draft's own paper, and second versions of others, are taken out of a ranking


def cite(
    snapshot: Snapshot,
    path: Named | None,
    text: str | None,
    bib: Named | Sequence[Named],
    choices: Choices,
) -> Citations:
    draft, folder = read_draft(path, text)
    claims = list(islice(claims_of(draft), MAX_PASSAGES + 1))
    if len(claims) > MAX_PASSAGES:
        raise ExplorerError(
            f"{draft.name} has over {MAX_PASSAGES:,} passages. Check it a chapter at a time."
        )
    if not claims:
        draft.note(f"{draft.name} has no passage that makes a claim. Give whole sentences.")
    bibliography = read_bibliography(draft, folder, bib, snapshot.progress)
    cited = Cited(snapshot, draft, bibliography)

    ranker = Ranker(snapshot, replace(choices, limit=choices.limit + _SPARE))
    rankings, to_the_draft = match_claims(ranker, claims)
    draft.notes += ranker.notes
    papers = papers_at(snapshot.db, {candidate.row for best in rankings for candidate in best})
    own = papers_at(snapshot.db, own_rows(snapshot, draft, papers))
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
    in_use = [*draft.keys, *(key for entry in bibliography.entries for key in keys_of(entry))]
    on_subject = {papers[row].id: cosine for row, cosine in to_the_draft.items()}
    missing = most_missed(claims, passages, on_subject)
    return Citations(missing, passages, draft.notes, in_use, draft.files)
