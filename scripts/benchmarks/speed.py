"""Whole processes beside the plain design, on ICLR 2025, with the model already downloaded.

Needs Linux or macOS, and a machine that is doing nothing else.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tasks import command_line

_QUERY = "making language models less toxic"
_PAPER = "eLLBILFRsA"
_OURS = Path(sys.executable).with_name("paper-explorer")
_PLAIN = [sys.executable, Path(__file__).with_name("plain_design.py")]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def run(*command: object, repeats: int = 1, **environment: str) -> Cost:
    """The median time and the peak memory of a command."""
    seconds, peak = [], 0.0
    for _ in range(repeats):
        with tempfile.TemporaryFile() as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), stdout=log, stderr=log, env=os.environ | environment
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds.append(time.perf_counter() - start)
            if process.returncode:
                log.seek(0)
                raise SystemExit(log.read().decode())
        peak = max(peak, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return Cost(statistics.median(seconds), peak)


def compare(name: str, plain: Cost, ours: Cost) -> None:
    cells = [f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (plain, ours)]
    ratio = plain.seconds / ours.seconds
    verdict = f"{ratio:.1f} times faster" if ratio >= 1 else f"{1 / ratio:.1f} times as long"
    print(f"| {name} | {' | '.join(cells)} | {verdict} |", flush=True)


def main() -> None:
    papers = command_line(__doc__).parse_args().data / "iclr2025" / "papers.jsonl.gz"
    with tempfile.TemporaryDirectory() as scratch:
        theirs, ours = Path(scratch, "plain"), [_OURS, "--library", Path(scratch, "ours")]
        # Both models are fetched before anything is timed. After that the plain design is kept
        # from asking the hub for news, which would only slow it.
        run(_OURS, "search", _QUERY, XDG_DATA_HOME=scratch)
        offline = {"HF_HUB_OFFLINE": "1"}
        run(sys.executable, "-c", _FETCH_PLAIN_MODEL)

        print("| | Plain design | paper-explorer | |\n|---|---|---|---|")
        first_add = run(*ours, "add", papers)
        compare("`add`", run(*_PLAIN, "add", theirs, papers, **offline), first_add)
        plain = {}
        for command, asked in (("search", _QUERY), ("related", _PAPER)):
            plain[command] = run(*_PLAIN, command, theirs, asked, repeats=3, **offline)
            compare(f"Cold `{command}`", plain[command], run(*ours, command, asked, repeats=9))
        fresh = {"PAPER_EXPLORER_CACHE": f"{scratch}/cache", "XDG_DATA_HOME": scratch}
        compare("First answer, with export", plain["search"], run(_OURS, "search", _QUERY, **fresh))
        for name, command in (("`add` again", ["add", papers]), ("`rebuild`", ["rebuild"])):
            cost = run(*ours, *command, repeats=3)
            part = f"{100 * cost.seconds / first_add.seconds:.1f}% of the first `add`"
            print(f"| {name} | | {cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB | {part} |")


_FETCH_PLAIN_MODEL = (
    "from sentence_transformers import SentenceTransformer as Model; Model('all-MiniLM-L6-v2')"
)

if __name__ == "__main__":
    main()
