"""The choices that every ranking takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

Mode = Literal["hybrid", "semantic", "keyword"]
MODES: tuple[Mode, ...] = get_args(Mode)


@dataclass(frozen=True)
class Choices:
    limit: int
    where: Sequence[str] = ()
    mode: Mode = "hybrid"
    explain: bool = False
