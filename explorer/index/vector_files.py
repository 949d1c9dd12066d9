"""Keeps the vector index in step with the store.

The segments hold every row up to some point. Later rows are read from the store as the tail, so
files that are behind, or missing, cost time and never a result.
"""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.index.manifest import Manifest
from explorer.index.noise_floor import Chance, measure_chance
from explorer.index.vector_plan import Held, spans_to_write
from explorer.store import revisions, vectors
from explorer.store.database import Database
from explorer.store.vectors import Span
from explorer_index.arrays import Rows, is_among
from explorer_index.errors import DamagedIndexError
from explorer_index.progress import OnProgress
from explorer_index.vectors.segment import FlatSegment, Segment, joined
from explorer_index.vectors.vector_index import VectorIndex, open_segment, write_segment

_REMEASURED_AT = 0.1  # chance is measured again once the library's size has changed by this share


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


def open_published(library: Path) -> Published | None:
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
    return None


def usable(db: Database, published: Published | None) -> Published | None:
    """The files, if they come from this library's past and from the space that now answers."""
    space = vectors.find_space(db)
    fits = published and space and published.space == space.token
    return published if fits and published and revisions.find(db, published.revision) else None


def needs_writing(db: Database, published: Published | None) -> bool:
    """`published` must be usable, or None."""
    space = vectors.find_space(db)
    return bool(space and _due(db, space, _segments_of(published), merge=False))


def load(db: Database, published: Published | None) -> VectorIndex:
    """The index as the store has it now. `published` must be usable, or None."""
    space, held = vectors.find_space(db), _segments_of(published)
    segments, last_row = list(held.values()), revisions.current(db).last_row
    if space and (tail := list(vectors.between(db, space, _last_row(held), last_row))):
        segments.append(FlatSegment(*joined(tail)))
    return VectorIndex(segments, _deleted(db, held))


def publish(
    db: Database, library: Path, progress: OnProgress, *, anew: bool = False, merge: bool = True
) -> None:
    """Write the segments that are due. The caller holds the indexes' lock."""
    manifest, space = Manifest(library, "vectors"), vectors.find_space(db)
    found = open_published(library)
    manifest.sweep(keep=[entry.name for entry in _segments_of(found)])
    published = None if anew else usable(db, found)
    if space and ((spans := _due(db, space, _segments_of(published), merge=merge)) or anew):
        _prepared(db, space, published, spans, manifest, progress)()


def prepare(
    db: Database, space: vectors.Space, library: Path, progress: OnProgress
) -> Callable[[], None]:
    """Index a space that does not answer yet. Returns the step that shows it to readers."""
    vectors.require(db, space)
    spans = _due(db, space, {}, merge=True)
    return _prepared(db, space, None, spans, Manifest(library, "vectors"), progress)


def is_sound(library: Path) -> bool:
    """False if there are segments, and their bytes are not those that were written."""
    segments = _segments_of(open_published(library))
    return all(segment.checksum() == entry.checksum for entry, segment in segments.items())


def _prepared(
    db: Database,
    space: vectors.Space,
    published: Published | None,
    spans: Sequence[Span],
    manifest: Manifest,
    progress: OnProgress,
) -> Callable[[], None]:
    """Writes the spans' segments, and returns the step that shows them to readers."""
    held = _segments_of(published)
    for span in spans:
        held = {
            e: segment for e, segment in held.items() if not span.after < e.last_row <= span.last
        }
        held |= _written(db, space, span, manifest, progress)
    held = dict(sorted(held.items(), key=lambda item: item[0].last_row))
    index = VectorIndex(list(held.values()), _deleted(db, held))
    chance = published.chance if published else None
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


def _written(
    db: Database, space: vectors.Space, span: Span, manifest: Manifest, progress: OnProgress
) -> dict[_Entry, Segment]:
    """The span's new segment, unless all of its papers have gone."""
    if not (size := revisions.count_rows(db, *span)):
        return {}
    folder = manifest.new_path()
    try:
        write_segment(folder, size, lambda: vectors.between(db, space, *span), progress)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    segment, revision = open_segment(folder), revisions.current(db).number
    return {_Entry(folder.name, span.last, revision, _size_of(folder), segment.checksum()): segment}


def _segments_of(published: Published | None) -> dict[_Entry, Segment]:
    return published.segments if published else {}


def _last_row(segments: dict[_Entry, Segment]) -> int:
    return max((entry.last_row for entry in segments), default=0)


def _deleted(db: Database, segments: dict[_Entry, Segment]) -> Rows:
    oldest = min((entry.revision for entry in segments), default=None)
    return np.array([] if oldest is None else revisions.retired_since(db, oldest), dtype=np.int64)


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())
