"""For each claim, the papers that its author is shown."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.batches import in_batches
from explorer.search.hits import Candidate, hits_of
from explorer.search.pipeline import Ranker
from explorer.search.question import Question, vectors_of
from explorer.search.scope import as_rows
from explorer.search.scoring import cosines
from explorer.search.versions import is_same_work, users_of
from explorer.search.words import query_words
from explorer.text.names import coined_name, looks_coined
from explorer.tools.cite.citations import Suggestion
from explorer.tools.cite.cited import Cited
from explorer.tools.cite.claims import Claim
from explorer_index.arrays import normalised

_BATCH = 64
# The paragraph's weight beside the claim's: it says which "twin" or "judge" is meant.
_CONTEXT = 0.3
# Any sentence of a field is near many of its papers. So a match must also be very near, in standard
# deviations above chance, or score about as well as the best of so many papers would by luck.
_VERY_NEAR = 4.0
_OF_THE_LUCKY_SCORE = 0.85
_COMMON_NAME = 0.005  # a name that more of the papers use is a term of the field, such as "RAG"
_VERSIONS_APART = 10  # in a ranking


def match_claims(
    ranker: Ranker, claims: Sequence[Claim]
) -> tuple[list[list[Candidate]], dict[int, float]]:
    """The top of each claim's ranking, and those rows' cosines to the draft as a whole."""
    snapshot, vectors = ranker.snapshot, {}
    if ranker.mode != "keyword":
        texts = [claim.query for claim in claims]
        vectors = vectors_of(snapshot, texts, "those passages were", ranker.notes)
    contexts = {
        paragraph: normalised(np.mean(known, axis=0))
        for paragraph, group in groupby(claims, lambda claim: claim.paragraph)
        if (known := [vectors[claim.query] for claim in group if claim.query in vectors])
    }
    best = []
    batches = in_batches(claims, _BATCH, "Matching passages", snapshot.progress)
    for claim in chain.from_iterable(batches):
        own = in_context = vectors.get(claim.query)
        if own is not None:
            in_context = normalised(own + _CONTEXT * contexts[claim.paragraph])
        words = query_words(snapshot.keywords, claim.query)
        best.append(ranker.rank(Question(words, in_context, [own])))
    if not vectors:
        return best, {}
    rows = sorted({one.row for found in best for one in found if one.similarity is not None})
    subject = normalised(np.mean(list(vectors.values()), axis=0))
    [likeness] = cosines(snapshot, [subject], as_rows(rows)).tolist()
    return best, dict(zip(rows, likeness, strict=True))


def suggestions(
    snapshot: Snapshot,
    claim: Claim,
    best: Sequence[Candidate],
    papers: Mapping[int, Paper],
    cited: Cited,
) -> Iterator[Suggestion]:
    """Those of the `papers` that are close, or that the claim names or cites, each work once."""
    shown: list[Paper] = []
    for candidate in best:
        if (paper := papers.get(candidate.row)) is None:
            continue
        key, named = cited.keys.get(candidate.row), _is_named(snapshot, paper, claim.text)
        is_close = candidate.close and _stands_out(snapshot, candidate)
        if not (is_close or named or (key and _has_word(claim.text, f"@{key}"))):
            continue
        if not any(is_same_work(paper, other) for other in shown[-_VERSIONS_APART:]):
            shown.append(paper)
            [hit] = hits_of(snapshot, [replace(candidate, close=True)], explain=False)
            is_cited = cited.has(candidate.row, paper)
            yield Suggestion(**vars(hit), cited=is_cited, key=key, is_named=named)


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
