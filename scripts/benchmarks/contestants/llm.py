"""Warm queries to `llm`, by its Python API. All else goes through its command line."""

from pathlib import Path

import llm
import sqlite_utils

from contestants import Search


def load(folder: Path) -> Search:
    collection = llm.Collection("papers", sqlite_utils.Database(folder / "llm.db"), create=False)
    return lambda query, limit: [(hit.id, hit.content) for hit in collection.similar(query, limit)]
