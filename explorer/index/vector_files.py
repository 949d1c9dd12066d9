"""Keeps the vector index in step with the store.

The segments hold every row up to some point. Later rows are read from the store as the tail, so
files that are behind, or missing, cost time and never a result.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.index.manifest import Manifest
from explorer.index.noise_floor import Chance, measure_chance
from explorer.store import revisions, vectors
from explorer.store.database import Database
from explorer.store.vectors import Span
from explorer_index.arrays import Rows, is_among
from explorer_index.errors import DamagedIndexError
from explorer_index.progress import OnProgress
from explorer_index.vectors.segment import FlatSegment, Segment, joined
from explorer_index.vectors.vector_index import VectorIndex, open_segment, write_segment

_REMEASURED_AT = 0.1  # chance is measured again once the library's size has changed by this share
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


class _Entry(NamedTuple):
    """What the manifest says of a segment."""

    name: str
    last_row: int  # it has every live row up to here that the one before it lacks
    revision: int  # at which it was written
    size: int
    checksum: int


class Published(NamedTuple):
    segments: dict[_Entry, Segment]
    space: str
    revision: str
    chance: Chance | None


_NOTHING = Published({}, "", "", None)


def open_published(library: Path) -> Published:
    manifest = Manifest(library, "vectors")
    with suppress(OSError, ValueError, LookupError, TypeError, DamagedIndexError):
        facts = manifest.read()
        entries = [_Entry(*entry) for entry in facts["segments"]]
        folders = {entry: manifest.folder / Path(entry.name).name for entry in entries}
        if all(_size_of(folder) == entry.size for entry, folder in folders.items()):
            return Published(
                {entry: open_segment(folder) for entry, folder in folders.items()},
                str(facts["space"]),
                str(facts["revision"]),
                facts["chance"] and Chance(*facts["chance"]),
            )
    return _NOTHING


def usable(db: Database, published: Published) -> Published:
    """The files, if they come from this library's past and from the space that now answers."""
    space = vectors.find_space(db)
    fits = space and published.space == space.token and revisions.find(db, published.revision)
    return published if fits else _NOTHING


def needs_writing(db: Database, published: Published) -> bool:
    """`published` must be usable."""
    space = vectors.find_space(db)
    return bool(space and _due(db, space, published.segments, merge=False))


def load(db: Database, published: Published) -> VectorIndex:
    """The index as the store has it now. `published` must be usable."""
    space, segments = vectors.find_space(db), list(published.segments.values())
    after = max((entry.last_row for entry in published.segments), default=0)
    if space and (tail := list(vectors.between(db, space, after, revisions.current(db).last_row))):
        segments.append(FlatSegment(*joined(tail)))
    return VectorIndex(segments, _deleted(db, published.segments))


def publish(
    db: Database, library: Path, progress: OnProgress, *, anew: bool = False, merge: bool = True
) -> None:
    """Write the segments that are due. The caller holds the indexes' lock."""
    manifest, space = Manifest(library, "vectors"), vectors.find_space(db)
    found = open_published(library)
    manifest.sweep(keep=[entry.name for entry in found.segments])
    published = _NOTHING if anew else usable(db, found)
    if space and ((spans := _due(db, space, published.segments, merge=merge)) or anew):
        _prepared(db, space, published, spans, manifest, progress)()


def prepare(
    db: Database, space: vectors.Space, library: Path, progress: OnProgress
) -> Callable[[], None]:
    """Index a space that does not answer yet. Returns the step that shows it to readers."""
    vectors.require(db, space)
    spans = _due(db, space, {}, merge=True)
    return _prepared(db, space, _NOTHING, spans, Manifest(library, "vectors"), progress)


def is_sound(library: Path) -> bool:
    """False if there are segments, and their bytes are not those that were written."""
    segments = open_published(library).segments
    return all(segment.checksum() == entry.checksum for entry, segment in segments.items())


def _prepared(
    db: Database,
    space: vectors.Space,
    published: Published,
    spans: Sequence[Span],
    manifest: Manifest,
    progress: OnProgress,
) -> Callable[[], None]:
    """Writes the spans' segments, and returns the step that shows them to readers."""
    held = {
        entry: segment
        for entry, segment in published.segments.items()
        if not any(span.after < entry.last_row <= span.last for span in spans)
    }
    for span in spans:
        held |= _written(db, space, span, manifest, progress)
    held = dict(sorted(held.items(), key=lambda item: item[0].last_row))
    index = VectorIndex(list(held.values()), _deleted(db, held))
    chance = published.chance
    if not chance or abs(len(index) - chance.papers) > _REMEASURED_AT * chance.papers:
        chance = measure_chance(db, space, index)
    facts = {"space": space.token, "revision": revisions.current(db).token, "chance": chance}
    return lambda: manifest.switch([entry.name for entry in held], facts | {"segments": list(held)})


def _due(
    db: Database, space: vectors.Space, segments: dict[_Entry, Segment], *, merge: bool
) -> Sequence[Span]:
    deleted, after, held = _deleted(db, segments), 0, []
    for entry, segment in segments.items():
        dead = int(is_among(deleted, segment.rows).sum())
        held.append(Held(Span(after, entry.last_row), len(segment.rows) - dead, dead))
        after = entry.last_row
    tail = Span(after, vectors.embedded_through(db, space, after))
    return spans_to_write(held, Held(tail, revisions.count_rows(db, *tail)), merge=merge)


def spans_to_write(segments: Sequence[Held], tail: Held, *, merge: bool) -> list[Span]:
    """So that a change costs about as much as itself. Each replaces the segments within it.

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


def _written(
    db: Database, space: vectors.Space, span: Span, manifest: Manifest, progress: OnProgress
) -> dict[_Entry, Segment]:
    """The span's new segment, unless all of its papers have gone."""
    if not (size := revisions.count_rows(db, *span)):
        return {}
    with manifest.new_folder() as folder:
        write_segment(folder, size, lambda: vectors.between(db, space, *span), progress)
    segment, revision = open_segment(folder), revisions.current(db).number
    return {_Entry(folder.name, span.last, revision, _size_of(folder), segment.checksum()): segment}


def _deleted(db: Database, segments: dict[_Entry, Segment]) -> Rows:
    oldest = min((entry.revision for entry in segments), default=None)
    return np.array([] if oldest is None else revisions.retired_since(db, oldest), dtype=np.int64)


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())
