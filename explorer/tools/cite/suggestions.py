"""The papers that an author is shown: for each claim, and the few uncited ones that matter most."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.hits import Candidate
from explorer.search.pipeline import Ranker
from explorer.search.question import Question
from explorer.search.versions import is_version, users_of
from explorer.search.words import query_words
from explorer.store.identity.fingerprint import Fingerprint
from explorer.text.names import coined_name, looks_coined
from explorer.tools.cite.citations import Missing, Passage, Suggestion
from explorer.tools.cite.cited import Cited
from explorer.tools.cite.claims import Claim, has_citation
from explorer_index.arrays import Floats, normalised

# The paragraph's weight beside the claim's: it says which "twin" or "judge" is meant.
_CONTEXT = 0.3
# Any sentence of a field is near many of its papers. So a match must also be very near, in standard
# deviations above chance, or score about as well as the best of so many papers would by luck.
_VERY_NEAR = 4.0
_OF_THE_LUCKY_SCORE = 0.85
_COMMON_NAME = 0.005  # a name that more of the papers use is a term of the field, such as "RAG"
_VERSIONS_APART = 10  # in a ranking

_MOST_MISSED = 8
_OF_THE_BEST = 0.15  # below this, a paper would only fill the list
_ALREADY_BACKED = 0.55  # the passage cites something, though not this
_OFF_SUBJECT = 0.5  # the least that is left to a paper far from the draft as a whole
_RUNNER_UP = 0.8
_USUAL_COSINE = 0.45  # of a close paper; it stands in for that of one still pending
_LEAST = 0.1  # in a library of one or two papers, scores lie around zero
_NEXT_PASSAGE = 0.3  # so a paper that is a little like everything does not win


def match_claims(
    ranker: Ranker, claims: Sequence[Claim]
) -> tuple[list[list[Candidate]], Floats | None]:
    """The top of each claim's ranking, and a vector for the draft as a whole."""
    vectors = ranker.embed([claim.query for claim in claims], "those passages were")
    contexts = {
        paragraph: normalised(np.mean(known, axis=0))
        for paragraph, group in groupby(claims, lambda claim: claim.paragraph)
        if (known := [vectors[claim.query] for claim in group if claim.query in vectors])
    }
    best = []
    for claim in chain.from_iterable(ranker.in_batches(claims, "Matching passages")):
        own = in_context = vectors.get(claim.query)
        if own is not None:
            in_context = normalised(own + _CONTEXT * contexts[claim.paragraph])
        words = query_words(ranker.snapshot.keywords, claim.query)
        best.append(ranker.rank(Question(words, in_context, [own])))
    return best, normalised(np.mean(list(vectors.values()), axis=0)) if vectors else None


def suggestions(
    snapshot: Snapshot,
    claim: Claim,
    best: Sequence[Candidate],
    works: Mapping[int, Fingerprint],
    cited: Cited,
) -> Iterator[Suggestion]:
    """Those of the `works` that are close, or that the claim names or cites, each once."""
    shown: list[Fingerprint] = []
    for candidate in (one for one in best if one.row in works):
        work, key = works[candidate.row], cited.keys.get(candidate.row)
        is_named = _is_named(snapshot, work.record, claim.text)
        is_close = candidate.close and _stands_out(snapshot, candidate)
        is_apt = is_close or is_named or (key and _has_word(claim.text, f"@{key}"))
        if is_apt and not is_version(work, shown[-_VERSIONS_APART:]):
            shown.append(work)
            hit = candidate._replace(close=True).as_hit(work.record)
            is_cited = cited.has(candidate.row, work.record)
            yield Suggestion(**vars(hit), cited=is_cited, key=key, is_named=is_named)


def _stands_out(snapshot: Snapshot, candidate: Candidate) -> bool:
    if candidate.similarity is None or not (chance := snapshot.chance):
        return True
    lucky_score = math.sqrt(2 * math.log(snapshot.size))
    return candidate.similarity >= chance.best + _VERY_NEAR * chance.spread or (
        "words" not in candidate.parts or candidate.score >= _OF_THE_LUCKY_SCORE * lucky_score
    )


def _is_named(snapshot: Snapshot, paper: Paper, text: str) -> bool:
    name = coined_name(paper.title, "" if paper.title else paper.abstract)
    if not (any(map(looks_coined, name.split())) and _has_word(text, name)):
        return False
    users = users_of(snapshot, name)
    return users is not None and len(users) <= max(3, _COMMON_NAME * snapshot.size)


def _has_word(text: str, word: str) -> bool:
    return (
        word in text and re.search(rf"(?<![\w-]){re.escape(word)}(?!\w|-[A-Z\d])", text) is not None
    )


class _Match(NamedTuple):
    weight: float
    hit: Suggestion
    passage: Passage


def most_missed(passages: Sequence[Passage], on_subject: Mapping[str, float]) -> list[Missing]:
    """`on_subject` has each paper's cosine to the whole draft, by id; NaN if it is unknown."""
    nearest = np.nanmax([1e-6, *on_subject.values()])
    by_paper: dict[str, list[_Match]] = {}
    for passage in passages:
        for hit in (hit for hit in passage.results if not hit.cited):
            fit = max(_OFF_SUBJECT, np.nan_to_num(on_subject[hit.paper.id] / nearest, nan=1))
            match = _Match(fit * _weight(hit, passage), hit, passage)
            by_paper.setdefault(hit.paper.id, []).append(match)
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
        for matches in chosen[:_MOST_MISSED]
    ]


def _weight(hit: Suggestion, passage: Passage) -> float:
    # A rare word alone can give a high score, so the meaning counts twice.
    likeness = _USUAL_COSINE if hit.similarity is None else max(hit.similarity, _LEAST)
    # A claim needs its best paper, and the others only as far as they rival it.
    score, leader = max(hit.score, _LEAST), passage.results[0]
    need = 1 if hit is leader else _RUNNER_UP * (score / max(leader.score, _LEAST)) ** 3
    return score * likeness * need * (_ALREADY_BACKED if has_citation(passage.text) else 1)


def _total(matches: Sequence[_Match]) -> float:
    return sum(match.weight * _NEXT_PASSAGE**number for number, match in enumerate(matches))


def _is_evident(matches: Sequence[_Match]) -> bool:
    return any(hit.is_named or hit is passage.results[0] for _, hit, passage in matches)
