"""Bytes to records."""

from explorer.formats.dialects import standardise
from explorer.formats.document import NotPapers
from explorer.formats.reading import read_entries

__all__ = ["NotPapers", "read_entries", "standardise"]
