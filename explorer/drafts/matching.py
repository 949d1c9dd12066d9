"""Each claim's close papers."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.drafts.claims import Claim
from explorer.progress import Progress
from explorer.ranking.choices import Choices, Mode
from explorer.ranking.closeness import count_close
from explorer.ranking.fusion import Probe, cosines, rank
from explorer.ranking.hits import Candidate, candidates_of, workable_mode
from explorer.ranking.scope import scope_of
from explorer.ranking.words import query_words
from explorer.snapshot import Snapshot
from explorer.text.wording import unreadable_script
from explorer_index.arrays import Floats
from explorer_index.errors import ModelError
from explorer_index.writing_systems import main_script

_BATCH = 64
_SPARE = 3  # the draft's own paper, and second versions of others, are taken out afterwards


def close_papers(
    snapshot: Snapshot, claims: Sequence[Claim], choices: Choices, notes: list[str]
) -> Iterator[list[Candidate]]:
    mode = workable_mode(snapshot, choices.mode, notes)
    scope, limit = scope_of(snapshot, choices.where, notes), choices.limit + _SPARE
    for start in range(0, len(claims), _BATCH):
        if len(claims) > _BATCH:
            snapshot.progress(Progress("Checking passages", start, len(claims)))
        texts = [claim.query for claim in claims[start : start + _BATCH]]
        try:
            vectors = _embedded(snapshot, texts, mode, notes)
        except ModelError as error:
            notes.append(f"{error} Until then, passages are matched by keyword only.")
            vectors, mode = {}, "keyword"
        for text in texts:
            vector, words = vectors.get(text), query_words(snapshot.keywords, text)
            probe = Probe(vector, None if mode == "semantic" and vector is not None else words)
            ranked = rank(snapshot, probe, scope, limit)
            similarities = np.full(len(ranked.rows), np.nan, np.float32)
            if vector is not None:
                similarities = cosines(snapshot, vector, ranked.rows)
            close = count_close(snapshot, ranked.rows, similarities, words)
            yield candidates_of(ranked, similarities, close, words, min(close, limit))


def _embedded(
    snapshot: Snapshot, texts: Sequence[str], mode: Mode, notes: list[str]
) -> dict[str, Floats]:
    """The vectors of those texts that the model can read."""
    if mode == "keyword":
        return {}
    scripts = {text: main_script(text) for text in texts}
    for script in sorted(set(scripts.values()).difference(snapshot.encoder.scripts)):
        notes.append(unreadable_script(script, "those passages were matched"))
    readable = [text for text, script in scripts.items() if script in snapshot.encoder.scripts]
    return dict(zip(readable, snapshot.embed(readable), strict=True))
