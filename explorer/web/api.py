"""The public routes. Each gives the object that its command gives with `--json`."""

from typing import cast

from explorer.library import Library
from explorer.search.choices import Mode
from explorer.web import limits
from explorer.web.parameters import Asked


def search(library: Library, asked: Asked) -> object:
    query = asked.text("q")
    found = library.search(query, limit=asked.limit(), where=asked.where(), mode=_mode(asked))
    return found.to_dict()


def related(library: Library, asked: Asked) -> object:
    found = library.related(
        *asked.texts("paper", limits.EXAMPLES) or [asked.text("paper")],
        unlike=asked.texts("not", limits.EXAMPLES),
        limit=asked.limit(),
        where=asked.where(),
        mode=_mode(asked),
    )
    return found.to_dict()


def info(library: Library, _: Asked) -> object:
    return library.info().to_dict()


def _mode(asked: Asked) -> Mode:
    return cast(Mode, asked.text("mode", "hybrid"))  # the library refuses any other
