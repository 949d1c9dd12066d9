"""Runs one contestant of side_by_side.py as a whole process, and imports nothing else of weight.

contestant.py MODULE add FOLDER PAPERS.jsonl
contestant.py MODULE search FOLDER QUERY
contestant.py MODULE answer FOLDER QUESTIONS.json ANSWERS.json

The module has `add(folder, papers)`, which is given each paper's text by its id, and
`load(folder)`, which returns `search(query, limit)`. That gives the best papers' ids and texts.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

from contestants import Search


def answer(search: Search, timed: list[str], ranked: list[str], depth: int) -> dict[str, object]:
    """The seconds that each warm top 10 takes, and the ids in each deep ranking."""
    search("a first query, which may load the model", 10)
    seconds = []
    for query in timed:
        start = time.perf_counter()
        search(query, 10)
        seconds.append(time.perf_counter() - start)
    rankings = [[name for name, _ in search(query, depth)] for query in ranked]
    return {"seconds": seconds, "rankings": rankings}


def main(module: str, command: str, folder: str, given: str, answers: str = "") -> None:
    contestant = import_module(module)
    if command == "add":
        papers = map(json.loads, Path(given).read_bytes().splitlines())
        contestant.add(Path(folder), {paper["id"]: paper["text"] for paper in papers})
    elif command == "search":
        for name, text in contestant.load(Path(folder))(given, 10):
            print(name, text[:80])
    else:
        found = answer(contestant.load(Path(folder)), **json.loads(Path(given).read_bytes()))
        Path(answers).write_text(json.dumps(found), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
