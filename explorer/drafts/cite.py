"""`cite`: what has this draft failed to cite?"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from explorer.drafts.bibliography import Named, keys_of, read_bibliography
from explorer.drafts.citations import Citations, Passage, Suggestion
from explorer.drafts.cited import Cited
from explorer.drafts.claims import claims_of
from explorer.drafts.limits import MAX_PASSAGES
from explorer.drafts.matching import close_papers
from explorer.drafts.missing import most_missed
from explorer.drafts.own_paper import own_rows
from explorer.drafts.reading import read_draft
from explorer.errors import ExplorerError
from explorer.paper import Paper
from explorer.ranking.choices import Choices
from explorer.ranking.hits import Candidate, hits_of
from explorer.ranking.owned import is_same_work
from explorer.snapshot import Snapshot
from explorer.store.papers import papers_at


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

    found = list(close_papers(snapshot, claims, choices, draft.notes))
    papers = papers_at(snapshot.db, {candidate.row for close in found for candidate in close})
    own = papers_at(snapshot.db, own_rows(snapshot, draft, papers))
    if own_paper := next(iter(own.values()), None):
        draft.note(
            f'The library has this draft\'s own paper, "{own_paper.label}" ({own_paper.id}). '
            "It is not suggested."
        )
    passages = []
    for claim, close in zip(claims, found, strict=True):
        others = (candidate for candidate in close if candidate.row not in own)
        kept = list(islice(_one_version_each(others, papers), choices.limit))
        results = [
            Suggestion(**vars(hit), cited=cited.has(row, hit.paper), key=cited.keys.get(row))
            for hit, row in zip(hits_of(snapshot, kept, False), (c.row for c in kept), strict=True)
        ]
        passages.append(Passage(claim.text, *claim.place, results))
    in_use = [*draft.keys, *(key for entry in bibliography.entries for key in keys_of(entry))]
    notes = list(dict.fromkeys(draft.notes))
    return Citations(most_missed(passages), passages, own_paper, in_use, draft.files, notes)


def _one_version_each(
    close: Iterator[Candidate], papers: Mapping[int, Paper]
) -> Iterator[Candidate]:
    seen: list[Paper] = []
    for candidate in close:
        if not any(is_same_work(papers[candidate.row], paper) for paper in seen[-10:]):
            seen.append(papers[candidate.row])
            yield candidate
