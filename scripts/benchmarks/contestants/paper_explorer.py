"""Warm queries to us, by `Library`. All else goes through our command line."""

from pathlib import Path

from contestants import Found, Search
from explorer import Library


def load(folder: Path) -> Search:
    library = Library(folder)

    def search(query: str, limit: int) -> Found:
        return [(hit.paper.id, hit.passage) for hit in library.search(query, limit=limit)]

    return search
