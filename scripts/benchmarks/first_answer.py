"""Times a new user's way from `git clone` to a first answer, at an older commit and at this one.

    python scripts/benchmarks/first_answer.py OLDER_COMMIT

Each run has a new clone and empty folders for the model, its export and the library. It takes what
is committed. pip's and uv's caches start empty: the first run of this commit fills them, and the
older commit's packages are downloaded once before it is timed. Needs Linux.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
QUESTION = "how to tell if an image is AI generated"
_REPEATED_SEARCHES = 5


class Way(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the processes that the command waits for
    next_search: float
    megabytes: int  # of .venv
    answer: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("older", help="the commit to compare with")
    older = parser.parse_args().older
    with TemporaryDirectory() as scratch:
        caches = {"PIP_CACHE_DIR": f"{scratch}/pip", "UV_CACHE_DIR": f"{scratch}/uv"}
        os.environ.update(caches)
        for name in ("PYTHONPATH", "HF_HUB_CACHE", "PAPER_EXPLORER_LIBRARY"):
            os.environ.pop(name, None)
        fill_pips_cache(older, Path(mkdtemp(dir=scratch)))
        ways = {
            name: first_answer(commit, Path(mkdtemp(dir=scratch)))
            for name, commit in [
                (older, older),
                ("HEAD, uv's cache empty", "HEAD"),
                ("HEAD", "HEAD"),
            ]
        }
    print("| Commit | To the first answer | Ratio | CPU | Next search | .venv | Answer |")
    print("|---|---|---|---|---|---|---|")
    for name, way in ways.items():
        print(
            f"| {name} | {way.seconds:.1f} s | {way.seconds / ways[older].seconds:.2f} "
            f"| {way.cpu_seconds:.1f} s | {way.next_search:.2f} s | {way.megabytes:,} MB "
            f"| {way.answer} |"
        )


def fill_pips_cache(commit: str, folder: Path) -> None:
    clone(commit, folder)
    download = ["download", "-d", "wheels", "-c", "scripts/constraints.txt", "."]
    output(sys.executable, "-m", "pip", *download, cwd=folder)


def first_answer(commit: str, folder: Path) -> Way:
    print(f"Cloning and running {commit}", file=sys.stderr)
    checkout = folder / "clone"
    empty = {name: str(folder / name) for name in ("HF_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")}

    def search() -> tuple[str, float]:
        start = time.perf_counter()
        printed = output("scripts/run", "search", QUESTION, cwd=checkout, env=os.environ | empty)
        return printed, time.perf_counter() - start

    start, cpu_start = time.perf_counter(), cpu_seconds()
    clone(commit, checkout)
    printed, _ = search()
    seconds, cpu = time.perf_counter() - start, cpu_seconds() - cpu_start
    next_search = min(search()[1] for _ in range(_REPEATED_SEARCHES))
    kibibytes = int(output("du", "-sk", checkout / ".venv").split()[0])
    answer = printed.splitlines()[0].strip()
    return Way(seconds, cpu, next_search, round(kibibytes * 1024 / 1e6), answer)


def clone(commit: str, folder: Path) -> None:
    output("git", "clone", "--no-checkout", ROOT, folder)
    output("git", "checkout", output("git", "rev-parse", commit).strip(), cwd=folder)


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def output(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    main()
