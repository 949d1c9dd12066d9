"""The public data sets and the judged tasks on them. docs/benchmarks.md describes each."""

import argparse
import csv
import gzip
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from explorer import Library

CORPORA = {
    "scifact": "scifact/corpus",
    "scitldr": "scitldr/corpus",
    "csfcube": "csfcube/corpus",
    "iclr2024": "iclr2024/papers",
    "iclr2025": "iclr2025/papers",
    "neurips-icml": "neurips-icml/papers",
    "kitchenham": "screening/kitchenham_2010",
    "bannach-brown": "screening/bannach-brown_2019",
}
# The answers would leak into the index through these.
_LABELS = {"keywords", "primary_area", "cluster", "included", "included_abstract"}

Record = dict[str, Any]
Grades = dict[str, int]


@dataclass(frozen=True)
class Task:
    corpus: str
    queries: list[tuple[str, Grades]]  # a text, or for `related` a paper's id
    is_related: bool = False
    judged_only: bool = False
    depth: int = 10


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path  # libraries and vectors are kept here between runs

    def records(self, corpus: str) -> list[Record]:
        return read_lines(self.data / f"{CORPORA[corpus]}.jsonl.gz")

    def library(self, corpus: str, model: str = "fast") -> Library:
        library = Library(self.work / model / corpus)
        unlabelled = (
            {name: value for name, value in record.items() if name not in _LABELS}
            for record in self.records(corpus)
        )
        report = library.add(unlabelled, model=model)
        if library.info().pending:
            raise SystemExit("\n".join(report.notes))
        return library

    def task(self, name: str) -> Task:
        if name.startswith("ICLR"):
            return _keyword_task(self.records("iclr2024"), is_related=name == "ICLR related")
        corpus, _, split = name.lower().partition(" ")
        suffix = f"-{split}" if split else ""
        grades: defaultdict[str, Grades] = defaultdict(dict)
        with (self.data / corpus / f"qrels{suffix}.tsv").open(encoding="utf-8") as file:
            for query, paper, grade in list(csv.reader(file, delimiter="\t"))[1:]:
                grades[query][paper] = int(grade)
        queries = read_lines(self.data / corpus / f"queries{suffix}.jsonl.gz")
        if corpus == "csfcube":
            cases = [
                (q["doc_id"], {p: g for p, g in grades[q["id"]].items() if p != q["doc_id"]})
                for q in queries
            ]
            return Task(corpus, cases, is_related=True, judged_only=True, depth=20)
        asked = [q for q in queries if q.get("kind") != "author"]
        return Task(corpus, [(q["text"], grades[q["id"]]) for q in asked])


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"))
    return parser


@cache
def read_lines(path: Path) -> list[Record]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _keyword_task(papers: list[Record], is_related: bool) -> Task:
    having: defaultdict[str, set[str]] = defaultdict(set)
    spelling: dict[str, str] = {}
    for paper in papers:
        for keyword in paper["keywords"]:
            bare = re.sub(r"\(.*?\)|\[.*?\]", "", keyword.lower())
            if normal := " ".join(re.sub(r"[\W_]+", " ", bare).split()).removesuffix("s"):
                having[normal].add(paper["id"])
                spelling.setdefault(normal, keyword)
    rare = {word: ids for word, ids in having.items() if len(ids) <= 0.03 * len(papers)}
    if not is_related:
        topics = [(spelling[w], dict.fromkeys(ids, 1)) for w, ids in rare.items() if len(ids) >= 5]
        return Task("iclr2024", topics)
    neighbours: dict[str, set[str]] = {paper["id"]: set() for paper in papers}
    for ids in rare.values():
        for identifier in ids:
            neighbours[identifier] |= ids - {identifier}
    cases = [(one, dict.fromkeys(ids, 1)) for one, ids in neighbours.items() if len(ids) >= 3]
    return Task("iclr2024", cases, is_related=True)
