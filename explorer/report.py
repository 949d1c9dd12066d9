"""What a change to the library did."""

from dataclasses import asdict, dataclass, field
from typing import Any

from explorer.errors import ExplorerError


@dataclass(frozen=True)
class Merged:
    """A record that joined a paper. `id` now leads to `into`."""

    id: str
    into: str


@dataclass(frozen=True)
class Skipped:
    source: str
    line: int | None
    reason: str

    @property
    def _place(self) -> str:
        return self.source if self.line is None else f"{self.source}, line {self.line}"


@dataclass
class Report:
    """Every record read counts once: as added, updated, unchanged, merged or skipped."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    merged: list[Merged] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    removed: int = 0
    embedded: int = 0
    papers: int = 0  # in the library afterwards
    failures: list[str] = field(default_factory=list)  # sources that could not be read to the end
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class NothingReadError(ExplorerError):
    """Every source failed before it gave a paper."""

    def __init__(self, report: Report) -> None:
        super().__init__("\n".join(report.failures))
        self.report = report
