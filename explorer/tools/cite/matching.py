"""Each claim's nearest papers, and which of them are close."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.search.batches import in_batches
from explorer.search.choices import Choices
from explorer.search.closeness import count_close
from explorer.search.fusion import Probe, Ranked, cosines, rank
from explorer.search.hits import Candidate, candidates_of, workable_mode
from explorer.search.scope import as_rows, scope_of
from explorer.search.words import Words, query_words
from explorer.text.wording import unreadable_script
from explorer.tools.cite.claims import Claim
from explorer_index.arrays import Floats, normalised
from explorer_index.errors import ModelError
from explorer_index.models.writing_systems import main_script

_BATCH = 64
_SPARE = 3  # the draft's own paper, and second versions of others, are taken out afterwards
# The paragraph's weight beside the claim's: it says which "twin" or "judge" is meant.
_CONTEXT = 0.3
# Any sentence of a field is near many of its papers. So a match must also be very near, in standard
# deviations above chance, or score about as well as the best of so many papers would by luck.
_VERY_NEAR = 4.0
_OF_THE_LUCKY_SCORE = 0.85


@dataclass(frozen=True)
class Matches:
    best: list[list[Candidate]]  # for each claim, the top of its ranking, close or not
    on_subject: dict[int, float]  # those rows' cosines to the draft as a whole, where known


def match_claims(
    snapshot: Snapshot, claims: Sequence[Claim], choices: Choices, notes: list[str]
) -> Matches:
    mode = workable_mode(snapshot, choices.mode, notes)
    scope, limit = scope_of(snapshot, choices.where, notes), choices.limit + _SPARE
    vectors = {} if mode == "keyword" else _embedded(snapshot, claims, notes)
    contexts = {
        paragraph: normalised(np.mean(known, axis=0))
        for paragraph, group in groupby(claims, lambda claim: claim.paragraph)
        if (known := [vectors[claim.query] for claim in group if claim.query in vectors])
    }
    best = []
    batches = in_batches(claims, _BATCH, "Matching passages", snapshot.progress)
    for claim in chain.from_iterable(batches):
        words = query_words(snapshot.keywords, claim.query)
        if (vector := vectors.get(claim.query)) is None:
            probe = Probe(None, words)
        else:
            in_context = normalised(vector + _CONTEXT * contexts[claim.paragraph])
            probe = Probe(in_context, None if mode == "semantic" else words)
        best.append(_judged(snapshot, rank(snapshot, probe, scope, limit), vector, words, limit))
    if not vectors:
        return Matches(best, {})
    rows = sorted({one.row for found in best for one in found if one.similarity is not None})
    subject = normalised(np.mean(list(vectors.values()), axis=0))
    likeness = cosines(snapshot, subject, as_rows(rows)).tolist()
    return Matches(best, dict(zip(rows, likeness, strict=True)))


def _judged(
    snapshot: Snapshot, ranked: Ranked, vector: Floats | None, words: Words, limit: int
) -> list[Candidate]:
    similarities = cosines(snapshot, vector, ranked.rows)
    close = count_close(snapshot, ranked.rows, similarities, words, enough=limit)
    found = candidates_of(ranked, similarities, close, words, limit)
    return [replace(one, close=one.close and _stands_out(snapshot, one)) for one in found]


def _stands_out(snapshot: Snapshot, candidate: Candidate) -> bool:
    if candidate.similarity is None or not (chance := snapshot.chance):
        return True
    lucky_score = math.sqrt(2 * math.log(snapshot.size))
    return candidate.similarity >= chance.best + _VERY_NEAR * chance.spread or (
        "words" not in candidate.parts or candidate.score >= _OF_THE_LUCKY_SCORE * lucky_score
    )


def _embedded(snapshot: Snapshot, claims: Sequence[Claim], notes: list[str]) -> dict[str, Floats]:
    """The vectors of those queries that the model can read."""
    try:
        known = snapshot.encoder.scripts
    except ModelError as error:
        notes.append(f"{error} Until then, passages are matched by keyword only.")
        return {}
    scripts = {claim.query: main_script(claim.query) for claim in claims}
    for script in sorted(set(scripts.values()).difference(known)):
        notes.append(unreadable_script(script, "those passages were matched"))
    vectors: dict[str, Floats] = {}
    for batch in in_batches(claims, _BATCH, "Reading passages", snapshot.progress):
        texts = [claim.query for claim in batch if scripts[claim.query] in known]
        vectors.update(zip(texts, snapshot.embed(texts), strict=True))
    return vectors
