"""Keeps the vector index in step with the store.

The base file holds every row up to some point. Later rows are read from the store as the tail,
so a base that is behind, or missing, costs time and never a result.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from explorer.cache.chance import Chance, measure_chance
from explorer.cache.manifest import Manifest
from explorer.store import revisions, vectors
from explorer.store.database import Database
from explorer_index.errors import DamagedIndexError
from explorer_index.vector_index import NO_ROWS, Base, VectorIndex, write_base

# A new base is written once the tail and the deletions pass either of these.
_MOST_CHANGES = 1000
_MOST_CHANGED_SHARE = 0.1


@dataclass(frozen=True)
class Published:
    base: Base
    path: Path
    space: str
    revision: str
    last_row: int
    checksum: int
    chance: Chance | None


def open_published(library: Path) -> Published | None:
    manifest = Manifest(library, "vectors")
    with suppress(OSError, ValueError, LookupError, TypeError, DamagedIndexError):
        facts = manifest.read()
        path = manifest.folder / Path(facts["name"]).name
        return Published(
            Base(path, facts["size"]),
            path,
            str(facts["space"]),
            str(facts["revision"]),
            int(facts["last_row"]),
            facts["checksum"],
            facts["chance"] and Chance(*facts["chance"]),
        )
    return None


def usable(db: Database, published: Published | None) -> Published | None:
    """The base, if it comes from this library's past and from the space that now answers."""
    space = vectors.find_space(db)
    fits = published and space and published.space == space.token
    return published if fits and published and revisions.find(db, published.revision) else None


def needs_writing(db: Database, published: Published | None) -> bool:
    space = vectors.find_space(db)
    if space is None:
        return False
    published = usable(db, published)
    after = published.last_row if published else 0
    query = "SELECT count(*) FROM rows WHERE row > ? AND row <= ?"
    [(added,)] = db.execute(query, [after, _embedded_up_to(db, space, after)])
    if published is None:
        return bool(added)
    most = min(_MOST_CHANGES, revisions.current(db).papers * _MOST_CHANGED_SHARE)
    return bool(added + len(_deleted(db, published)) > most)


def load(db: Database, published: Published | None) -> VectorIndex:
    """The index as the store has it now. `published` must be usable, or None."""
    space, last_row = vectors.find_space(db), revisions.current(db).last_row
    after = published.last_row if published else 0
    batches = list(vectors.between(db, space, after, last_row)) if space else []
    return VectorIndex(
        published.base if published else None,
        np.array(_deleted(db, published) if published else [], dtype=np.int64),
        np.concatenate([NO_ROWS, *(rows for rows, _ in batches)]),
        np.vstack([part for _, part in batches] or [np.empty((0, 0), np.float32)]),
    )


def publish(db: Database, library: Path, *, anew: bool = False) -> None:
    """Write a new base if one is due. The caller holds the writer's lock."""
    manifest, space = Manifest(library, "vectors"), vectors.find_space(db)
    if published := open_published(library):
        manifest.sweep(keep=published.path)
    if space is None or not (anew or needs_writing(db, published)):
        return
    last_row = _embedded_up_to(db, space, 0)
    batches = vectors.between(db, space, 0, last_row)
    if (first := next(batches, None)) is None:
        manifest.withdraw()
        return
    path = manifest.new_path(".faiss")
    try:
        write_base(path, first[1].shape[1], chain([first], batches))
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    size = path.stat().st_size
    base = Base(path, size)
    written = VectorIndex(base, NO_ROWS, NO_ROWS, first[1][:0])
    facts = {
        "size": size,
        "space": space.token,
        "revision": revisions.current(db).token,
        "last_row": last_row,
        "checksum": base.checksum(),
        "chance": measure_chance(db, space, written),
    }
    manifest.switch(path, facts)


def is_sound(library: Path) -> bool:
    """False if there is a base, and its bytes are not those that were written."""
    published = open_published(library)
    return published is None or published.base.checksum() == published.checksum


def _embedded_up_to(db: Database, space: vectors.Space, after: int) -> int:
    first_pending = vectors.pending(db, space, after, limit=1)
    return first_pending[0][0] - 1 if first_pending else revisions.current(db).last_row


def _deleted(db: Database, published: Published) -> list[int]:
    then = revisions.find(db, published.revision)
    assert then is not None
    return revisions.retired_since(db, then.number)
