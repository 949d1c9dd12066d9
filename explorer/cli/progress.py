"""Shows progress: a bar on a terminal, and now and then a line in a log."""

import sys
import time
from typing import TYPE_CHECKING

from explorer.cli.terminal import safe, tell
from explorer_index.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_LOG_SECONDS = 10


class ProgressDisplay:
    def __init__(self) -> None:
        self.is_muted = False
        self._task = ""
        self._began = self._logged = 0.0
        self._done_at_first = 0
        self._bar: rich.progress.Progress | None = None

    def __call__(self, progress: Progress) -> None:
        if self.is_muted:
            return
        now = time.monotonic()
        if progress.task != self._task:
            self.clear()
            self._task, self._began, self._done_at_first = progress.task, now, progress.done
        if sys.stderr.isatty():
            self._draw(progress, self._status(progress, now))
        elif now == self._began or now - self._logged >= _LOG_SECONDS:
            self._logged = now
            tell(f"{progress.task}... {self._status(progress, now)}")

    def clear(self) -> None:
        """Make way for a question or a result."""
        if self._bar:
            self._bar.stop()
        self._bar, self._task = None, ""

    def _status(self, progress: Progress, now: float) -> str:
        if not progress.total:
            return f"{progress.done:,}" if progress.done else ""
        status = f"{progress.done:,}/{progress.total:,}"
        if self._done_at_first < progress.done < progress.total:
            pace = (now - self._began) / (progress.done - self._done_at_first)
            minutes, seconds = divmod(round(pace * (progress.total - progress.done)), 60)
            status += f", {minutes}:{seconds:02} left"
        return status

    def _draw(self, progress: Progress, status: str) -> None:
        if self._bar is None:
            from rich import progress as bars
            from rich.console import Console

            self._bar = bars.Progress(
                bars.SpinnerColumn(),
                bars.TextColumn("{task.description}", markup=False),
                bars.BarColumn(bar_width=24),
                bars.TextColumn("{task.fields[status]}"),
                console=Console(stderr=True),
                transient=True,
                refresh_per_second=5,
            )
            self._bar.add_task(safe(progress.task), total=progress.total, status=status)
            self._bar.start()
        [task] = self._bar.task_ids
        self._bar.update(task, completed=progress.done, total=progress.total, status=status)
