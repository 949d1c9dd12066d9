"""Of all the uncited papers that came up, the few that matter most."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from explorer.tools.cite.citations import Missing, Passage, Suggestion
from explorer.tools.cite.claims import Claim

_MOST = 8
_OF_THE_BEST = 0.15  # below this, a paper would only fill the list
_ALREADY_BACKED = 0.55  # the passage cites something, though not this
_OFF_SUBJECT = 0.5  # the least that is left to a paper far from the draft as a whole
_RUNNER_UP = 0.8
_USUAL_COSINE = 0.45  # of a close paper; it stands in for that of one still pending
_LEAST = 0.1  # in a library of one or two papers, scores lie around zero
_NEXT_PASSAGE = 0.3  # so a paper that is a little like everything does not win


class _Match(NamedTuple):
    weight: float
    hit: Suggestion
    passage: Passage


def most_missed(
    claims: Sequence[Claim], passages: Sequence[Passage], on_subject: Mapping[str, float]
) -> list[Missing]:
    """`on_subject` has each paper's cosine to the whole draft, by id."""
    nearest = max([1e-6, *on_subject.values()])
    by_paper: dict[str, list[_Match]] = {}
    for claim, passage in zip(claims, passages, strict=True):
        for hit in passage.results:
            if not hit.cited:
                fit = max(_OFF_SUBJECT, on_subject.get(hit.paper.id, nearest) / nearest)
                weight = _strength(hit) * fit * _need(hit, claim, passage)
                by_paper.setdefault(hit.paper.id, []).append(_Match(weight, hit, passage))
    # To use a method by its name and not cite it is the plainest omission.
    papers = [
        sorted(matches, key=lambda match: (not match.hit.is_named, -match.weight))
        for matches in by_paper.values()
    ]
    papers.sort(key=lambda matches: (not matches[0].hit.is_named, -_total(matches)))
    least = _OF_THE_BEST * max(map(_total, papers), default=0)
    chosen = [matches for matches in papers if _is_evident(matches) or _total(matches) >= least]
    return [
        Missing(**vars(matches[0].hit), passages=[match.passage for match in matches])
        for matches in chosen[:_MOST]
    ]


def _strength(hit: Suggestion) -> float:
    """A rare word alone can give a high score, so the meaning counts twice."""
    likeness = _USUAL_COSINE if hit.similarity is None else max(hit.similarity, _LEAST)
    return max(hit.score, _LEAST) * likeness


def _need(hit: Suggestion, claim: Claim, passage: Passage) -> float:
    """A claim needs its best paper, and the others only as far as they rival it."""
    leader = passage.results[0]
    rivalry = (max(hit.score, _LEAST) / max(leader.score, _LEAST)) ** 3
    need = 1.0 if hit is leader else _RUNNER_UP * rivalry
    return need * (_ALREADY_BACKED if claim.has_citation else 1)


def _total(matches: Sequence[_Match]) -> float:
    return sum(match.weight * _NEXT_PASSAGE**number for number, match in enumerate(matches))


def _is_evident(matches: Sequence[_Match]) -> bool:
    return any(hit.is_named or hit is passage.results[0] for _, hit, passage in matches)
