"""Runs judged queries through each mode and scores the rankings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from explorer.index.snapshot import Snapshot
from explorer.search.choices import MODES, Choices
from explorer.search.search import search
from explorer_index.progress import Progress


@dataclass(frozen=True)
class Judged:
    text: str
    grades: Mapping[str, float]  # by paper id


@dataclass(frozen=True)
class ModeScore:
    mode: str
    ndcg: float
    recall: float


@dataclass(frozen=True)
class Evaluation:
    """Both measures run from 0 to 1, and count the top `limit` hits."""

    task: str
    queries: int
    limit: int
    modes: list[ModeScore]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def score_modes(
    snapshot: Snapshot, task: str, queries: Sequence[Judged], limit: int, notes: list[str]
) -> Evaluation:
    if len(snapshot.vectors) < snapshot.size:
        notes.append("Some papers are not embedded yet, so these scores are too low. Run rebuild.")
    else:
        _ = snapshot.encoder  # without the model, all three would quietly be the keyword mode
    scores = []
    for turn, mode in enumerate(MODES):
        ndcgs, recalls = [], []
        for done, query in enumerate(queries, turn * len(queries) + 1):
            hits = search(snapshot, query.text, Choices(limit, mode=mode))
            gains = [query.grades.get(hit.paper.id, 0) for hit in hits]
            ideal = sorted(query.grades.values(), reverse=True)[:limit]
            ndcgs.append(_discounted(gains) / _discounted(ideal))
            recalls.append(sum(gain > 0 for gain in gains) / len(query.grades))
            snapshot.progress(Progress("Running queries", done, len(MODES) * len(queries)))
        scores.append(ModeScore(mode, round(fmean(ndcgs), 4), round(fmean(recalls), 4)))
    return Evaluation(task, len(queries), limit, scores, notes)


def _discounted(gains: Sequence[float]) -> float:
    return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains))
