"""Bytes to records."""

from explorer.read.formats.detection import read_entries
from explorer.read.formats.dialects import standardise
from explorer.read.formats.document import NotPapers

__all__ = ["NotPapers", "read_entries", "standardise"]
