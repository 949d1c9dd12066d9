"""What can go wrong below the papers."""


class ModelError(Exception):
    """A model cannot be used. The message names the cause and the fix."""


class ModelUnavailableError(ModelError):
    """A model may well exist, but cannot be fetched now."""


class DamagedIndexError(Exception):
    """An index file is missing or cannot be read; it must be built again."""
