"""The ways in which a request fails that callers tell apart."""

from explorer.errors import SourceError


class RefusedError(SourceError):
    """The service answered with an error status. `body` is the start of what it said."""

    def __init__(self, message: str, status: int, body: str) -> None:
        super().__init__(message)
        self.status = status
        self.body = body


class ShortReplyError(Exception):
    """Raised by a reply's parser to have the request repeated: part of the reply is missing."""
