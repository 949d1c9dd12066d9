"""Folders: every export and PDF beneath one, and none of the clutter beside them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from explorer.errors import SourceError
from explorer.read import formats
from explorer.read.record import Broken, Entry
from explorer.read.sources.clutter import (
    are_jottings,
    is_clutter,
    is_prose,
    is_tool_folder,
    promises_papers,
)
from explorer.read.sources.files import explaining_failures, read_path
from explorer.read.sources.paths import path_to_text, text_to_path
from explorer.read.sources.source import ReadOptions, Source
from explorer.text.wording import command
from explorer_index.progress import OnProgress, Progress

_ENTRIES_TO_JUDGE_BY = 50
_PASSED_OVER = Broken("Seems to be no list of papers. If it is, add it by itself.", harmless=True)


def read_folder(source: Source, progress: OnProgress) -> Iterator[Entry]:
    root = text_to_path(source.location)
    if (root / "library.db").is_file():
        raise SourceError(
            f"{source.location} is a paper-explorer library, not a source. "
            f"Open it with --library, as in: {command('info', '--library', root)}"
        )
    with explaining_failures(source.location):
        found = list(_walk(root, visited=set()))
    for done, (path, problem) in enumerate(found):
        progress(Progress(f"Reading {source.name}", done, len(found)))
        name = path_to_text(path.relative_to(root).as_posix())
        entries = [Broken(problem)] if problem else _read_member(path, name, source.options)
        for entry in entries:
            yield replace(entry, file=name)
    progress(Progress(f"Reading {source.name}", len(found), len(found)))


def _walk(folder: Path, visited: set[Path]) -> Iterator[tuple[Path, str | None]]:
    """Each file in sorted order, or a path with the reason why it cannot be looked into."""
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith((".", "~$")):  # "~$" marks the lock file of an open workbook
            continue
        try:
            if path.is_dir():
                if path.resolve() not in visited and not is_tool_folder(path):
                    yield from _walk(path, visited)
            elif path.is_file():
                yield path, None
            elif not path.exists():
                yield path, "The link leads nowhere. Mend or delete it."
        except OSError as error:
            yield path, f"Cannot be opened: {error.strerror}. Check its permissions."


def _read_member(path: Path, name: str, options: ReadOptions) -> Iterator[Entry]:
    if is_clutter(path):
        yield _PASSED_OVER
        return
    try:
        entries = read_path(path, name, options)
        opening = list(islice(entries, _ENTRIES_TO_JUDGE_BY if is_prose(path) else 1))
        is_no_list = not opening or (is_prose(path) and are_jottings(opening))
        yield from [_PASSED_OVER] if is_no_list else chain(opening, entries)
    except formats.NotPapers as error:
        yield Broken(str(error), harmless=not promises_papers(path))
    except SourceError as error:
        yield Broken(str(error))
