"""Opening a library's database: many readers, one writer."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from explorer.errors import ExplorerError
from explorer.store.schema import FORMAT, migrate, stored_format
from explorer_index.progress import OnProgress, Progress, ignore_progress

Database = sqlite3.Connection

DATABASE_FILE = "library.db"
_LOCK_FILE = "writer.lock"
_BUSY_SECONDS = 30


class MissingLibraryError(ExplorerError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"There is no library in {folder}. Check the name, or start one there with: "
            f'paper-explorer add FILE --library "{folder}"'
        )


def exists(folder: Path) -> bool:
    try:
        begin_reading(folder).close()
    except MissingLibraryError:
        return False
    return True


def begin_reading(folder: Path) -> Database:
    """A connection that sees the library as it is now, for as long as it stays open."""
    path = folder / DATABASE_FILE
    if not path.is_file():
        raise MissingLibraryError(folder)
    # If it may write, the last connection to close tidies the log away.
    is_writable = os.access(folder, os.W_OK) and os.access(path, os.W_OK)
    try:
        db = _begin(path, "mode=rw" if is_writable else "mode=ro")
    except sqlite3.OperationalError:
        # A read-only folder or a full disk has no room for SQLite's shared memory. `immutable`
        # needs none, but would miss what is still in the log.
        log = path.with_name(f"{DATABASE_FILE}-wal")
        if log.exists() and log.stat().st_size:
            raise
        db = _begin(path, "immutable=1")
    version = stored_format(db)
    if version == FORMAT:
        return db
    db.close()
    if not version:  # its first write was killed before it began
        raise MissingLibraryError(folder)
    if version > FORMAT:
        raise _newer_format(folder, version)
    with writing(folder, ignore_progress):  # which migrates it
        return begin_reading(folder)


@contextmanager
def writing(folder: Path, progress: OnProgress) -> Iterator[Database]:
    """The one writer's connection, creating the library if need be. Waits for its turn."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK_FILE)
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        progress(Progress("Waiting for another command to finish writing to this library"))
        lock.acquire()
    try:
        with closing(_connect(folder / DATABASE_FILE, "mode=rwc")) as db:
            if (version := stored_format(db)) > FORMAT:
                raise _newer_format(folder, version)
            db.executescript(
                """PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                PRAGMA foreign_keys = ON; PRAGMA cache_size = -64000;"""
            )
            migrate(db)
            yield db
    finally:
        lock.release()


@contextmanager
def turn_to_mend(folder: Path) -> Iterator[None]:
    """The writer's lock, for a reader that would mend the cache. Raises OSError, not waiting."""
    from filelock import FileLock

    with FileLock(folder / _LOCK_FILE, blocking=False):
        yield


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def _connect(path: Path, parameters: str) -> Database:
    uri = f"{path.absolute().as_uri()}?{parameters}"
    return sqlite3.connect(uri, uri=True, isolation_level=None, timeout=_BUSY_SECONDS)


def _begin(path: Path, parameters: str) -> Database:
    db = _connect(path, parameters)
    try:
        db.execute("BEGIN")
        db.execute("SELECT count(*) FROM sqlite_master").fetchall()  # the first read fixes the view
    except sqlite3.Error:
        db.close()
        raise
    return db


def _newer_format(folder: Path, version: int) -> ExplorerError:
    return ExplorerError(
        f"The library in {folder} has format {version}, and this paper-explorer knows only up to "
        f"{FORMAT}. It was made by a newer version: upgrade paper-explorer to open it."
    )
