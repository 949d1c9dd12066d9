"""From what a user types to the source it names. Nothing here uses the network."""

import difflib
import os
import stat
from pathlib import Path

from explorer.errors import SourceError
from explorer.sources.paths import path_to_text, text_to_path
from explorer.sources.source import Extent, ReadOptions, Source

_FORMS = "a file, a folder, or - for standard input"


def identify(text: str | os.PathLike[str], options: ReadOptions) -> Source:
    """The source that `text` names. An existing path wins over every other meaning."""
    given = os.fspath(text)
    if text == "-":
        return Source("stdin", "-", "stdin", Extent.ONCE, options)
    if not given.strip():
        raise SourceError(f"The source's name is empty. Give {_FORMS}.")
    if source := _local_source(given, options):
        return source
    raise SourceError(_explain_unknown(given))


def _local_source(given: str, options: ReadOptions) -> Source | None:
    try:
        path = Path(given) if os.path.lexists(given) else Path(given).expanduser()
        mode = path.stat().st_mode
    except PermissionError as error:
        raise SourceError(f"Cannot open {given}: {error.strerror}. Check its access.") from error
    except (OSError, ValueError, RuntimeError):  # a query can be too long or odd for a file name
        return None
    # /dev/stdin may be a regular file today, but not the same one tomorrow.
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)) or path.parent.as_posix() in (
        "/dev",
        "/dev/fd",
    ):
        name = "pipe" if path.name.isdigit() else path_to_text(path.name)
        return Source("pipe", path_to_text(path.absolute()), name, Extent.ONCE, options)
    # A link keeps its own name, so that `sync` follows it to wherever it points by then.
    path = path.parent.resolve() / path.name if path.is_symlink() else path.resolve()
    location = path_to_text(path)
    if text_to_path(location) != path:
        raise SourceError(f"The name {location} is not valid UTF-8. Rename it, or pipe it to add -")
    kind = "folder" if stat.S_ISDIR(mode) else "file"
    return Source(kind, location, path_to_text(path.name) or location, Extent.WHOLE, options)


def _explain_unknown(given: str) -> str:
    missing = f"There is no file or folder {path_to_text(given)}."
    if nearest := _nearest_path(Path(given)):
        return f"{missing} Did you mean {path_to_text(nearest)}?"
    return f"{missing} A source is {_FORMS}."


def _nearest_path(path: Path) -> Path | None:
    try:
        siblings = {sibling.name.casefold(): sibling for sibling in path.parent.iterdir()}
    except (OSError, ValueError):
        return None
    matches = difflib.get_close_matches(path.name.casefold(), siblings, n=1, cutoff=0.7)
    return siblings[matches[0]] if matches and siblings[matches[0]] != path else None
