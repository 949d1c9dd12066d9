"""`remove` in a library where another command is adding 3,000 papers, against one left alone."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lineup import OUR_PROGRAM
from processes import run
from tasks import Bench, Record, command_line, unlabelled

_ADDED = 3000
_IDLE_REMOVALS = 9


def main() -> None:
    options = command_line(__doc__).parse_args()
    papers = Bench(options.data, options.work).records("iclr2025")
    first, added = papers[:-_ADDED], papers[-_ADDED:]
    with tempfile.TemporaryDirectory() as scratch:
        program = [OUR_PROGRAM, "--library", Path(scratch, "library")]
        run(*program, "add", written(first, Path(scratch, "first.jsonl")))
        removals: Iterator[float] = (run(*program, "remove", "--", p["id"]).seconds for p in first)
        idle = statistics.median(next(removals) for _ in range(_IDLE_REMOVALS))
        add = [*program, "add", written(added, Path(scratch, "added.jsonl"))]
        with subprocess.Popen(add, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as adding:
            busy = []
            while adding.poll() is None:
                busy.append(next(removals))
        if adding.returncode:
            raise SystemExit("The add failed.")
    median = statistics.median(busy)
    print(f"Left alone: {idle:.2f} s")
    print(f"During the add: {median:.2f} s, which is {median / idle:.1f} times as long")
    print(f"The slowest of those {len(busy)}: {max(busy):.2f} s")


def written(papers: list[Record], path: Path) -> Path:
    path.write_text("".join(json.dumps(unlabelled(p)) + "\n" for p in papers), encoding="ascii")
    return path


if __name__ == "__main__":
    main()
