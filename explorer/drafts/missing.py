"""Of all the uncited papers that came up, the few that matter most."""

from collections.abc import Sequence

from explorer.drafts.citations import Missing, Passage, Suggestion

_MOST = 8


def most_missed(passages: Sequence[Passage]) -> list[Missing]:
    found: dict[str, list[tuple[float, Suggestion, Passage]]] = {}
    for passage in passages:
        for hit in passage.results:
            if not hit.cited:
                found.setdefault(hit.paper.id, []).append((hit.score, hit, passage))
    ordered = [sorted(matches, key=lambda match: -match[0]) for matches in found.values()]
    ordered.sort(key=lambda matches: -matches[0][0])
    return [
        Missing(**vars(matches[0][1]), passages=[match[2] for match in matches])
        for matches in ordered[:_MOST]
    ]
