"""What a user probably meant to type."""

from collections.abc import Collection


def nearest(typed: str, choices: Collection[str], limit: int = 3) -> list[str]:
    """The few choices that resemble the typed text or hold something like it, best first."""
    from rapidfuzz import fuzz, process

    def likeness(first: str, second: str, **_: object) -> float:
        inside = fuzz.partial_ratio(first, second) if 3 < len(first) < len(second) else 0
        return max(fuzz.ratio(first, second), 0.9 * inside)

    found = process.extract(typed[:200], choices, scorer=likeness, limit=limit, score_cutoff=66)
    return [choice for choice, score, _ in found if score >= found[0][1] - 10]
