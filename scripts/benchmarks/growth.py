"""How costs grow: at 3,703 and 46,685 real papers, and at a million synthetic ones.

Needs Linux or macOS, 15 GB of disk and about 40 minutes. The libraries are kept, so a second run
only asks and changes.
"""

import json
import os
import shutil
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import faiss
import numpy as np
from lineup import OUR_PROGRAM
from processes import Cost, run, typical
from synthetic import FILTERS, filter_fields
from tasks import Bench, Record, command_line, unlabelled

from explorer import Library

_QUERY = "making language models less toxic"
_QUERY_KINDS = {"topics": "ICLR search", "sentences": "SciTLDR", "other fields": "SciFact"}
_QUERIES_OF_A_KIND = 100
_COLD_REPEATS, _CHANGE_REPEATS = 21, 7
_SURVEYS = {"`topics`": ["topics"], "`map`": ["map", "--json"], "`duplicates`": ["duplicates"]}

Cells = dict[str, str]


def write_records(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="ascii")
    return path


def built(folder: Path, *command: object) -> Cells:
    """Runs the command, unless an earlier run has left the library and what it cost."""
    saved = folder.with_suffix(".cost")
    if not saved.exists():
        shutil.rmtree(folder, ignore_errors=True)
        saved.write_text(json.dumps(run(*command)), encoding="ascii")
    disk = Library(folder).info().disk_bytes / 2**20
    return {"Building": str(Cost(*json.loads(saved.read_bytes()))), "Disk": f"{disk:,.0f} MiB"}


def built_from_real(bench: Bench, corpus: str, folder: Path) -> Cells:
    records = (unlabelled(r) | filter_fields(n) for n, r in enumerate(bench.records(corpus)))
    source = write_records(folder.with_suffix(".jsonl"), records)
    return built(folder, OUR_PROGRAM, "--library", folder, "add", source, "--device", "cpu")


def cold(folders: Iterable[Path]) -> dict[Path, Cells]:
    """The sizes take turns, so that drift hits all alike."""
    costs = defaultdict(list)
    for _ in range(_COLD_REPEATS):
        for folder in folders:
            costs[folder].append(run(OUR_PROGRAM, "--library", folder, "search", _QUERY))
    return {folder: {"Cold `search`": str(typical(costs[folder]))} for folder in folders}


def changes(bench: Bench, folders: Iterable[Path]) -> dict[Path, Cells]:
    newcomers = bench.records("iclr2024")
    adding, removing = defaultdict(list), defaultdict(list)
    for turn in range(_CHANGE_REPEATS):
        # Marked as new, since a vector outlives its paper and would be found again.
        ten = [r | {"title": f"{r['title']} {time.time()}"} for r in newcomers[turn::100][:10]]
        for folder in folders:
            source = write_records(folder.with_name("ten.jsonl"), map(unlabelled, ten))
            program = [OUR_PROGRAM, "--library", folder]
            adding[folder].append(run(*program, "add", source))
            removing[folder].append(run(*program, "remove", "--", *(r["id"] for r in ten)))
            run(*program, "remove", "--source", source, "--yes")
    return {
        folder: {
            "`add` ten papers": str(typical(adding[folder])),
            "`remove` ten papers": str(typical(removing[folder])),
        }
        for folder in folders
    }


def warm(library: Library, queries: dict[str, list[str]]) -> Cells:
    ids, vectors = library.vectors()
    flat = faiss.IndexFlatIP(vectors.shape[1])
    flat.add(vectors)
    del vectors
    library.search(_QUERY)
    every = [query for some in queries.values() for query in some]
    embedded = dict(zip(every, library.embed(every)[:, None], strict=True))
    cells = {
        "Scan of a flat FAISS index": _median_time(lambda q: flat.search(embedded[q], 10), every)
    }
    for kind, some in queries.items():
        cells[f"Warm hybrid query: {kind}"] = _median_time(library.search, some)
    for share, condition in {"100%": None, **FILTERS}.items():
        where, parameters = [], None
        if condition:
            where = [condition]
            passing = {paper.id for paper in library.papers(where=where)}
            bits = np.packbits([name in passing for name in ids], bitorder="little")
            parameters = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        recalls = defaultdict(list)
        for kind, some in queries.items():
            for query in some:
                [places] = flat.search(embedded[query], 10, params=parameters)[1]
                exact = {ids[place] for place in places if place >= 0}
                found = library.search(query, mode="semantic", where=where, literal=True)
                recalls[kind].append(len(exact & {hit.paper.id for hit in found}) / len(exact))
        means = " / ".join(f"{statistics.mean(values):.3f}" for values in recalls.values())
        cells[f"Recall@10, {share} pass"] = means
    return cells


def surveys(folder: Path) -> Cells:
    """On a copy, since the topics and the layout are kept and would not be made again."""
    copy = shutil.copytree(folder, folder.with_name("surveyed"))
    try:
        return {
            name: str(run(OUR_PROGRAM, "--library", copy, *command))
            for name, command in _SURVEYS.items()
        }
    finally:
        shutil.rmtree(copy)


def _median_time(ask: Callable[[str], object], queries: list[str]) -> str:
    seconds = []
    for query in queries:
        start = time.perf_counter()
        ask(query)
        seconds.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(seconds):.1f} ms"


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--papers", type=int, default=1_000_000, help="of the synthetic library")
    parser.add_argument("--no-surveys", action="store_true", help="skip topics, map, duplicates")
    options = parser.parse_args()
    os.environ["PYTHONDONTWRITEBYTECODE"] = ""  # as in an installed package
    bench, work = Bench(options.data, options.work), options.work.absolute() / "growth"
    work.mkdir(parents=True, exist_ok=True)
    small, real, large = (work / name for name in ("iclr", "real", f"synthetic-{options.papers}"))
    run(OUR_PROGRAM, "search", _QUERY)  # so that the model is exported before anything is timed
    recombine = [sys.executable, Path(__file__).with_name("synthetic.py"), real, large]
    table = {
        small: built_from_real(bench, "iclr2025", small),
        real: built_from_real(bench, "neurips-icml", real),
        large: built(large, *recombine, options.papers),
    }
    queries = {
        kind: [query for query, _ in bench.task(task).queries[:_QUERIES_OF_A_KIND]]
        for kind, task in _QUERY_KINDS.items()
    }
    starts, changed = cold(table), changes(bench, table)
    for folder, cells in table.items():
        with Library(folder) as library:
            cells |= starts[folder] | changed[folder] | warm(library, queries)
    if not options.no_surveys:
        table[real] |= surveys(real)
    print(f"| | 3,703 | 46,685 | {options.papers:,}, synthetic |\n|---|---|---|---|")
    for name in table[real]:
        print(f"| {name} | {' | '.join(cells.get(name, '') for cells in table.values())} |")


if __name__ == "__main__":
    main()
