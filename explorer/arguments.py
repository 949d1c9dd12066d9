"""Checks what callers pass to `Library`, before any work begins."""

import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.errors import UsageError
from explorer.paper import Paper
from explorer.search.choices import MODES, Choices, Mode
from explorer.text.folding import readable

if TYPE_CHECKING:
    from explorer.read.sources.source import ReadOptions

_LARGEST_LIMIT = 2**31 - 1


def library_folder(named: str | os.PathLike[str] | None) -> Path:
    if named is None:
        from platformdirs import user_data_path

        return user_data_path("paper-explorer", appauthor=False) / "library"
    if named == "":
        raise UsageError("The library's name is empty. Give a folder.")
    folder = Path(os.path.expanduser(named)).absolute()  # noqa: PTH111 - Path's raises on "~typo"
    if os.path.isfile(folder):  # noqa: PTH113 - Path's raises on a folder that we may not enter
        raise UsageError(
            f"{folder} is a file, and a library is a folder. To read papers from a file, run: "
            "paper-explorer add FILE"
        )
    return folder


def one_string(given: object) -> str:
    """A paper, or a hit, counts as its id."""
    if isinstance(paper := getattr(given, "paper", given), Paper):
        return paper.id
    if isinstance(given, str | Integral):
        return readable(str(given))
    raise UsageError(f"Expected text, and got {given!r:.60}.")


def strings(given: object) -> list[str]:
    """One string counts as a list of one, and a list inside is opened."""
    if given is None:
        return []
    return [one_string(item) for part in _items(given) for item in _items(part)]


def _items(given: object) -> Iterable[object]:
    return given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def checked_limit(limit: int) -> int:
    if not isinstance(limit, Integral) or int(limit) < 1:
        raise UsageError(f"The limit must be a whole number of 1 or more, not {limit!r}.")
    return min(int(limit), _LARGEST_LIMIT)


def choices(
    limit: int, where: object = (), mode: Mode = "hybrid", explain: bool = False
) -> Choices:
    if mode not in MODES:
        raise UsageError(f"There is no mode {mode!r}. Use {', '.join(MODES)}.")
    return Choices(checked_limit(limit), strings(where), mode, explain)


def read_options(
    columns: Mapping[str, str] | None,
    encoding: str | None,
    set_fields: Mapping[str, str] | None,
    limit: int | None,
    fetch_abstracts: bool,
) -> "ReadOptions":
    from explorer.read.sources.source import ReadOptions

    most = None if limit is None else checked_limit(limit)
    return ReadOptions(dict(columns or {}), encoding, dict(set_fields or {}), most, fetch_abstracts)


def as_callback(confirm: Callable[[str], bool] | bool) -> Callable[[str], bool]:
    return confirm if callable(confirm) else lambda _: confirm
