"""The one HTTP client: time-outs, pacing, back-off, resuming and the size limit."""

from explorer.read.sources.http.client import Client
from explorer.read.sources.http.failures import RefusedError, ShortReplyError

__all__ = ["Client", "RefusedError", "ShortReplyError"]
