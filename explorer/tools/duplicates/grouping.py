"""From matching pairs to groups, without letting a chain of matches join distinct papers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from explorer.store.identity.likeness import Match, Strength

_MOST_CHECKED = 12  # of a cluster's rows, so that a thousand copies need not all meet


class Link(NamedTuple):
    first: int  # rows
    second: int
    match: Match


@dataclass(eq=False)
class Cluster:
    rows: list[int]
    splits: set[int]
    reasons: list[str] = field(default_factory=list)


def clusters(
    links: Sequence[Link],
    splits: Mapping[int, set[int]],
    are_distinct: Callable[[int, int], bool],
) -> list[Cluster]:
    """The strongest links join first. A record that fits two distinct papers joins neither."""
    cluster_of = {row: Cluster([row], set(splits[row])) for link in links for row in link[:2]}

    def clash(ours: Cluster, theirs: Cluster) -> bool:
        pairs = product(ours.rows[:_MOST_CHECKED], theirs.rows[:_MOST_CHECKED])
        return bool(ours.splits & theirs.splits) or any(are_distinct(*rows) for rows in pairs)

    for strength in sorted(Strength, reverse=True):
        level = [link for link in links if link.match.strength is strength]
        ends = ((cluster_of[link.first], cluster_of[link.second]) for link in level)
        torn = set() if strength is Strength.PLACE else _torn(ends, clash)
        for link in level:
            ours, theirs = cluster_of[link.first], cluster_of[link.second]
            if ours is theirs or ours in torn or theirs in torn or clash(ours, theirs):
                continue
            ours.rows += theirs.rows
            ours.splits |= theirs.splits
            ours.reasons += [*theirs.reasons, link.match.reason]
            cluster_of.update(dict.fromkeys(theirs.rows, ours))
    return [cluster for cluster in dict.fromkeys(cluster_of.values()) if cluster.reasons]


def _torn(
    ends: Iterable[tuple[Cluster, Cluster]], clash: Callable[[Cluster, Cluster], bool]
) -> set[Cluster]:
    """The clusters that could join either of two which cannot join each other."""
    suitors: defaultdict[Cluster, set[Cluster]] = defaultdict(set)
    for ours, theirs in set(ends):
        if ours is not theirs and not clash(ours, theirs):
            suitors[ours].add(theirs)
            suitors[theirs].add(ours)
    return {
        cluster
        for cluster, others in suitors.items()
        if any(clash(*rivals) for rivals in combinations(others, 2))
    }
