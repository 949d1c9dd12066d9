"""Where records come from: files, folders, standard input and services."""

from explorer.read.sources.abstracts import fetch_abstracts
from explorer.read.sources.identification import identify
from explorer.read.sources.readers import read
from explorer.read.sources.source import Extent, ReadOptions, Source

__all__ = ["Extent", "ReadOptions", "Source", "fetch_abstracts", "identify", "read"]
