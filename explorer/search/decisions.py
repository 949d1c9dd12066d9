"""How the nearest papers fared in review, beside the whole library."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from explorer.results import Hit
from explorer.store.database import Database
from explorer.store.filters import values_of
from explorer.text.folding import fold

_NOT_ACCEPTED = re.compile(r"reject|withdr|declin|submitted")
_FEWEST = 3
_MOST_KINDS = 5


def decision_notes(db: Database, hits: Sequence[Hit], where: Sequence[str]) -> list[str]:
    decisions = (hit.paper.fields.get("decision") for hit in hits)
    near = Counter(fold(decision) for decision in decisions if isinstance(decision, str))
    # A filter on the decision has chosen the answer.
    if near.total() < _FEWEST or any(fold(text).lstrip().startswith("decision") for text in where):
        return []
    overall = values_of(db, "decision")
    if len(overall) < 2:
        return []
    kinds = [
        f"{count} {name} ({overall[name] / sum(overall.values()):.0%} of the library)"
        for name, count in near.most_common(_MOST_KINDS)
    ]
    note = f"Decisions of the {near.total()} nearest: {', '.join(kinds)}."
    if _accepted(overall) < 1:
        note += f" Accepted: {_accepted(near):.0%}, against {_accepted(overall):.0%} overall."
    return [note]


def _accepted(counts: Mapping[str, int]) -> float:
    accepted = sum(count for name, count in counts.items() if not _NOT_ACCEPTED.search(name))
    return accepted / sum(counts.values())
