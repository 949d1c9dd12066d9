"""What the list shows after "more like this" and "less like this"."""

from collections.abc import Sequence

from explorer.library import Library
from explorer.results import Results

_STAND_INS = 3


def steered(
    library: Library,
    query: str,
    like: Sequence[str],
    unlike: Sequence[str],
    limit: int,
    where: Sequence[str],
) -> Results:
    """Liked papers take the query's place. With none, its best hits stand in for them."""
    if like:
        return library.related(*like, unlike=unlike, limit=limit, where=where)
    if not unlike:
        return library.search(query, limit=limit, where=where)
    found = library.search(query, limit=_STAND_INS + len(unlike), where=where)
    best = [hit for hit in found if hit.paper.id not in unlike][:_STAND_INS]
    close = [hit.paper.id for hit in best if hit.close]
    if not close:  # the neighbours of a poor match would pass for good ones
        found = library.search(query, limit=limit + len(unlike), where=where)
        return Results([hit for hit in found if hit.paper.id not in unlike][:limit], found.notes)
    others = library.related(*close, unlike=unlike, limit=limit, where=where)
    return Results([*best[: len(close)], *others][:limit], found.notes)
