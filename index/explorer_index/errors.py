"""What can go wrong below the papers."""


class ModelError(Exception):
    """A model cannot be used. The message names the cause and the fix."""


class ModelUnavailableError(ModelError):
    """A model may well exist, but cannot be fetched now."""


class DamagedIndexError(Exception):
    """An index file is missing or cannot be read; it must be built again."""


class DeviceError(Exception):
    """A GPU is missing, fails, or gives other vectors than the CPU."""


class ClusterError(Exception):
    """A Ray cluster cannot be reached, or cannot do the work."""


class PlaceError(Exception):
    """A job cannot run where it was asked to. The message names the cause and the fix."""


class BadChoiceError(Exception):
    """A device or a cluster's address is malformed."""


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
