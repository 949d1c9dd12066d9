"""The built-in papers, which answer while a user has no library of their own."""

import zlib
from pathlib import Path

from explorer.store.schema import FORMAT

PAPERS_FILE = Path(__file__).with_name("papers.jsonl")
NOTE = (
    "No library yet, so this is the built-in sample: 60 ICLR 2025 papers with model-written "
    "summaries. Start your own with: paper-explorer add FILE"
)
UNCHANGEABLE = (
    "You have no library yet, and the built-in sample cannot be changed. "
    "Start your own with: paper-explorer add FILE"
)


def sample_folder() -> Path:
    """In the shared cache, apart from every user's library. New papers get a new folder."""
    from explorer_index.models.model_cache import cache_folder

    return cache_folder() / f"sample-{FORMAT}-{zlib.crc32(PAPERS_FILE.read_bytes()):08x}"
