"""Where records come from: files, folders, standard input and services."""

from explorer.sources.abstracts import fetch_abstracts
from explorer.sources.naming import identify
from explorer.sources.reading import read
from explorer.sources.source import Extent, ReadOptions, Source

__all__ = ["Extent", "ReadOptions", "Source", "fetch_abstracts", "identify", "read"]
