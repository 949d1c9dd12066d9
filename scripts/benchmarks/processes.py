"""The time and the peak memory of whole processes. Needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterable
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a bare interpreter stands between the command
# and the benchmark, which may be large. It prints the cost, and all else goes to standard error.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
redirect = [(os.POSIX_SPAWN_DUP2, 2, 1)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=redirect)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status != 0)
"""
_RSS_PER_MEBIBYTE = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # of the largest process, if the command starts others

    def __str__(self) -> str:
        return f"{self.seconds:,.{2 if self.seconds < 10 else 0}f} s, {self.mebibytes:,.0f} MiB"


def run(*command: object, repeats: int = 1, **environment: str) -> Cost:
    """The median time and the peak memory of a command. One that fails ends the benchmark."""
    return typical(_run_once(list(map(str, command)), environment) for _ in range(repeats))


def typical(costs: Iterable[Cost]) -> Cost:
    seconds, mebibytes = zip(*costs, strict=True)
    return Cost(statistics.median(seconds), max(mebibytes))


def _run_once(command: list[str], environment: dict[str, str]) -> Cost:
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", _STOPWATCH, *command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | environment,
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr.decode(errors='replace')}")
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak / _RSS_PER_MEBIBYTE)
