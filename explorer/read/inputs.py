"""From the arguments of `add` to sources and their entries."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from explorer.paper import Paper
from explorer.read import sources
from explorer.read.record import Broken, Entry, Record
from explorer.read.sources.source import Extent, ReadOptions, Source
from explorer_index.progress import OnProgress

Named = str | os.PathLike[str]
PaperLike = Paper | Mapping[str, Any]
Given = Named | Iterable[Any]  # one source
Addable = Named | PaperLike | Iterable[PaperLike] | Iterable[Named]


def gather(given: Iterable[Addable]) -> Iterator[Given]:
    """Each named source, and each run of papers given as objects."""
    for is_named, run in groupby(_opened(given), lambda item: isinstance(item, str | os.PathLike)):
        yield from run if is_named else [run]  # noqa: B031


def _opened(given: Iterable[Addable]) -> Iterator[Any]:
    for item in given:
        if isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping):
            yield from item
        else:
            yield item


def open_given(
    item: Given, options: ReadOptions, known: Iterable[Source], progress: OnProgress
) -> tuple[Source, Iterator[Entry]]:
    if not isinstance(item, str | os.PathLike):
        source = Source("python", "python", "python", Extent.ONCE, options)
        return source, _read_objects(item, options)
    source = sources.identify(item, options)
    for earlier in known:
        if earlier.extent is not Extent.ONCE and earlier.location == source.location:
            source = replace(source, name=earlier.name, options=_over(earlier.options, options))
    return source, sources.read(source, progress)


def _over(earlier: ReadOptions, given: ReadOptions) -> ReadOptions:
    """A source keeps the options that it was added with, until others are given."""
    return ReadOptions(
        earlier.columns | given.columns,
        given.encoding or earlier.encoding,
        earlier.set_fields | given.set_fields,
        given.limit or earlier.limit,
        given.fetch_abstracts or earlier.fetch_abstracts,
    )


def _read_objects(objects: Iterable[Any], options: ReadOptions) -> Iterator[Entry]:
    from explorer.read.formats import standardise

    for position, item in enumerate(objects, 1):
        if isinstance(item, Paper):
            item = item.to_dict()
        if isinstance(item, Mapping):
            yield Record(standardise(item, columns=options.columns) | options.set_fields, position)
        else:
            kind = type(item).__name__
            yield Broken(f"a {kind} is not a paper; give a Paper, a dict or a path", position)
