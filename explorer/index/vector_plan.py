"""Which segments of the vector index to write, so that a change costs about as much as itself."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.store.vectors import Span

# Rows a segment. One is built in memory, so this bounds what building takes at any size.
MOST_ROWS = 1 << 20
# A segment is merged with all later ones once it is no more than so many times their size.
_MERGE_RATIO = 4
# The tail is read from the store by every reader, so past either limit it becomes a segment.
_LONGEST_TAIL = 1000
_LONGEST_TAIL_SHARE = 0.1
_MOST_DEAD_SHARE = 0.1


class Held(NamedTuple):
    """What a segment holds, or the tail."""

    span: Span
    alive: int
    dead: int = 0


def spans_to_write(segments: Sequence[Held], tail: Held, *, merge: bool) -> list[Span]:
    """Each takes the place of the segments within it.

    Without `merge`, segments are joined only to fill a whole one, which is then never redone.
    """
    alive = tail.alive + sum(held.alive for held in segments)
    is_tail_long = tail.alive > min(_LONGEST_TAIL, _LONGEST_TAIL_SHARE * alive)
    parts = [*segments, tail] if is_tail_long else list(segments)
    start = _first_to_merge(parts)
    if not merge and parts and parts[-1].span.last - parts[start].span.after < MOST_ROWS:
        start = len(parts) - 1
    if not is_tail_long and start >= len(parts) - 1:
        start = len(parts)
    spans = [
        held.span
        for held in parts[:start]
        if held.dead > _MOST_DEAD_SHARE * (held.alive + held.dead)
    ]
    if start < len(parts):
        after, last = parts[start].span.after, parts[-1].span.last
        spans += [Span(low, min(low + MOST_ROWS, last)) for low in range(after, last, MOST_ROWS)]
    return spans


def _first_to_merge(parts: Sequence[Held]) -> int:
    start, later = max(len(parts) - 1, 0), 0
    for number, held in reversed(list(enumerate(parts))):
        if held.span.last - held.span.after >= MOST_ROWS:
            break
        if held.alive <= _MERGE_RATIO * later:
            start = number
        later += held.alive
    return start
