"""What `serve` adds to a search, and whether it holds up under many clients, on ICLR 2025."""

import csv
import http.client
import json
import os
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
from tasks import Bench, command_line

from explorer import Library

MOST_RATIO = 1.5
MOST_GROWTH = 0.03  # of resident memory, which wavers by about this much
CLIENTS = 16
ROUNDS = 3
TOKEN = secrets.token_hex()


@contextmanager
def served(library: Library) -> Iterator[tuple[str, psutil.Process]]:
    line = ["serve", "--library", str(library.path), "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "explorer", *line],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PAPER_EXPLORER_TOKEN": TOKEN},
    ) as process:
        try:
            assert process.stdout
            if not (host := urlsplit(process.stdout.readline()).netloc):
                raise SystemExit("The server did not start.")
            yield host, psutil.Process(process.pid)
        finally:
            process.terminate()


def get(connection: http.client.HTTPConnection, query: str) -> bytes:
    headers = {"Authorization": f"Bearer {TOKEN}"}
    connection.request("GET", f"/api/search?{urlencode({'q': query})}", headers=headers)
    response = connection.getresponse()
    body = response.read()
    if response.status != 200:
        raise http.client.HTTPException(body.decode())
    return body


def medians(library: Library, host: str, queries: list[str]) -> dict[str, float]:
    """In milliseconds. The ways take turns, so that a busy moment slows all alike."""
    with closing(http.client.HTTPConnection(host)) as connection:
        ways: dict[str, Callable[[str], object]] = {
            "Library.search": library.search,
            "Library.search, to_dict": lambda query: library.search(query).to_dict(),
            "/api/search": lambda query: get(connection, query),
        }
        times: dict[str, list[float]] = {name: [] for name in ways}
        for turn, query in enumerate(queries * ROUNDS):
            # Whichever goes second finds the query's pages in the caches, so the order rotates.
            for name in islice(cycle(ways), turn % len(ways), turn % len(ways) + len(ways)):
                began = time.perf_counter()
                ways[name](query)
                times[name].append(1000 * (time.perf_counter() - began))
    return {name: statistics.median(values) for name, values in times.items()}


def keep_asking(host: str, expected: list[tuple[str, object]], until: float) -> tuple[int, int]:
    """The numbers of requests and of errors. A wrong answer is an error."""
    requests = errors = 0
    with closing(http.client.HTTPConnection(host, timeout=30)) as connection:
        while time.monotonic() < until:
            query, answer = expected[requests % len(expected)]
            requests += 1
            try:
                errors += json.loads(get(connection, query)) != answer
            except (OSError, http.client.HTTPException):
                errors += 1
                connection.close()
    return requests, errors


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--seconds", type=int, default=60, choices=range(4, 601), metavar="4..600")
    given = parser.parse_args()
    with Path(__file__).with_name("everyday_questions.tsv").open(encoding="utf-8") as file:
        queries = [row["question"] for row in csv.DictReader(file, delimiter="\t")]

    with Bench(given.data, given.work).library("iclr2025") as library, served(library) as running:
        host, server = running
        expected: list[tuple[str, object]] = [(q, library.search(q).to_dict()) for q in queries]
        found = medians(library, host, queries)
        for name, median in found.items():
            print(f"{name:<24}{median:6.1f} ms; the API takes {found['/api/search'] / median:.2f}x")

        until, memory = time.monotonic() + given.seconds, []
        with ThreadPoolExecutor(CLIENTS) as pool:
            shifted = (expected[n:] + expected[:n] for n in range(CLIENTS))
            clients = [pool.submit(keep_asking, host, cases, until) for cases in shifted]
            while time.monotonic() < until:
                memory.append(server.memory_info().rss / 2**20)
                time.sleep(0.25)
        requests, errors = map(sum, zip(*(client.result() for client in clients), strict=True))

    quarter = max(len(memory) // 4, 1)  # the first is left for each thread to warm up
    early, late = map(statistics.median, (memory[quarter : 2 * quarter], memory[-quarter:]))
    print(f"{CLIENTS} clients for {given.seconds} s: {requests:,} requests, {errors:,} errors")
    print(f"Memory: {early:.0f} MiB in the second quarter, {late:.0f} MiB in the last")
    missed = {
        f"a ratio of at most {MOST_RATIO}": (
            found["/api/search"] > MOST_RATIO * found["Library.search"]
        ),
        "no errors": errors > 0,
        "no growth in memory": late > early * (1 + MOST_GROWTH),
    }
    if any(missed.values()):
        raise SystemExit("Missed: " + "; ".join(name for name in missed if missed[name]))


if __name__ == "__main__":
    main()
