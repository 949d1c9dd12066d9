"""How long work reports on itself."""

from collections.abc import Callable

OnStep = Callable[[str, int, int | None], None]  # the task, how much is done, and of how much
