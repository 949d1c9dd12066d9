"""The failures that a user can fix."""


class ExplorerError(Exception):
    """Something the user can put right. The message names the place, the cause and the fix."""


class UsageError(ExplorerError):
    """An argument is malformed, whatever the library holds."""


class SourceError(ExplorerError):
    """A source cannot be read, or cannot be read any further."""
