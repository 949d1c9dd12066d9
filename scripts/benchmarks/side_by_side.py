"""Us beside llm, txtai, Chroma, the plain design and an ONNX baseline, on ICLR 2025.

Needs Linux or macOS, and about 20 minutes of a machine that is doing nothing else. Each result is
saved as it comes, and the indexes are kept.
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lineup import (
    LABELS,
    OUR_PROGRAM,
    OURS,
    PAPERS_FILE,
    TEXTS_FILE,
    Command,
    Contestant,
    environment,
    lineup,
    set_up,
)
from processes import Cost, run, typical
from ranking import ndcg
from side_by_side_plot import PLOT, draw
from side_by_side_tables import print_tables
from tasks import Bench, Record, Task, command_line, keyword_queries, unlabelled

_QUERY = "making language models less toxic"
_PAPER, _COINED_NAME = "eLLBILFRsA", "UniDetox"
_WITHOUT_MODEL = {
    "`related`, by id": ["related", _PAPER],
    "`related`, by a coined name": ["related", _COINED_NAME],
    "`show`": ["show", _PAPER],
    "`list`": ["list"],
    "`--help`": ["--help"],
}
_REPEATS_WITHOUT_MODEL = 15
_WARM_QUERIES = 30
_FEWEST_PAPERS = 150
# A sixth of the papers have keywords, so a ranking this deep holds well over ten that are judged.
_DEPTH = 300


def write_corpus(folder: Path, papers: list[Record]) -> None:
    def write(name: str, records: Iterable[Record]) -> None:
        (folder / name).write_text("".join(json.dumps(r) + "\n" for r in records), encoding="ascii")

    folder.mkdir(parents=True, exist_ok=True)
    write(PAPERS_FILE, map(unlabelled, papers))
    write(TEXTS_FILE, ({"id": p["id"], "text": f"{p['title']}. {p['abstract']}"} for p in papers))


def index(contestant: Contestant) -> Record:
    shutil.rmtree(contestant.folder, ignore_errors=True)
    contestant.folder.mkdir()
    cost = run(*contestant.add)
    size = sum(path.stat().st_size for path in contestant.folder.rglob("*") if path.is_file())
    return {"index": cost, "disk": size / 2**20}


def index_ours(ours: Contestant) -> Record:
    """Begins with no exported model, and ends with the costs of keeping a library up."""
    shutil.rmtree(os.environ["PAPER_EXPLORER_CACHE"], ignore_errors=True)
    with tempfile.TemporaryDirectory() as home:  # with no default library, the sample answers
        nothing_added = {"XDG_DATA_HOME": home, "PAPER_EXPLORER_LIBRARY": ""}
        first_answer = run(OUR_PROGRAM, "search", _QUERY, **nothing_added)
    return index(ours) | {
        "first answer": first_answer,
        "add again": run(*ours.add, repeats=3),
        "rebuild": run(OUR_PROGRAM, "--library", ours.folder, "rebuild", repeats=3),
    }


def ask_warm(contestant: Contestant, papers: list[Record]) -> Record:
    """The median warm query, and each query's nDCG@10 among the papers that have keywords."""
    judged = [paper for paper in papers if paper.get("keywords")]
    task = Task("iclr2025", keyword_queries(judged, fewest=3))
    queries = [query for query, _ in task.queries]
    questions = {"timed": queries[:_WARM_QUERIES], "ranked": queries}
    with tempfile.TemporaryDirectory() as scratch:
        asked, answered = Path(scratch, "questions.json"), Path(scratch, "answers.json")
        asked.write_text(json.dumps(questions | {"depth": min(_DEPTH, len(papers))}))
        run(*contestant.answer, asked, answered)
        answers = json.loads(answered.read_bytes())
    ids = {paper["id"] for paper in judged}
    scores = [
        ndcg(task, ([name] for name in ranking if name in ids), grades)
        for ranking, (_, grades) in zip(answers["rankings"], task.queries, strict=True)
    ]
    return {"warm": statistics.median(answers["seconds"]), "ndcg": scores}


def ask_cold(contestants: dict[str, Contestant], is_trial: bool) -> dict[str, Cost]:
    """Each command's runs are spread evenly among the others', so that drift hits all alike."""
    commands: dict[str, tuple[Command, int]] = {
        name: ([*one.search, _QUERY], one.repeats) for name, one in contestants.items()
    }
    if OURS in contestants:
        program = [OUR_PROGRAM, "--library", contestants[OURS].folder]
        for name, arguments in _WITHOUT_MODEL.items():
            commands[name] = [*program, *arguments], _REPEATS_WITHOUT_MODEL
    if is_trial:
        commands = {name: (command, 1) for name, (command, _) in commands.items()}
    turns = [((n + 0.5) / runs, name) for name, (_, runs) in commands.items() for n in range(runs)]
    costs = defaultdict(list)
    for _, name in sorted(turns):
        costs[name].append(run(*commands[name][0]))
    return {name: typical(costs[name]) for name in commands}


def chosen_papers(bench: Bench, count: int | None) -> list[Record]:
    """A trial keeps the paper that the commands name, then those that can be judged."""
    papers = bench.records("iclr2025")
    if count is None:
        return papers
    return sorted(papers, key=lambda p: (p["id"] != _PAPER, not p.get("keywords")))[:count]


def main() -> None:
    parser = command_line(__doc__)
    names = {"choices": list(LABELS), "default": list(LABELS), "metavar": "NAME"}
    parser.add_argument("--only", nargs="+", **names, help=f"of {', '.join(LABELS)}")
    parser.add_argument(
        "--reindex", nargs="*", **names, help="only these, or none: the rest keep their indexes"
    )
    parser.add_argument("--papers", type=int, help="a trial, without repeats, on 150 or more")
    options = parser.parse_args()
    work = options.work.absolute()
    papers = chosen_papers(Bench(options.data, work), options.papers)
    if len(papers) < _FEWEST_PAPERS:
        parser.error(f"--papers must be {_FEWEST_PAPERS} or more, or no keyword makes a query")
    corpus = work / f"side-by-side-{len(papers)}"
    write_corpus(corpus, papers)
    saved = corpus / "results.json"
    results = json.loads(saved.read_bytes()) if saved.exists() else {"measured": {}, "cold": {}}
    measured = results["measured"]

    def begin(step: str) -> None:
        saved.write_text(json.dumps(results), encoding="ascii")
        print(f"{time.strftime('%X')} {step}", file=sys.stderr)

    begin("Setting up the peers and the models")
    results |= {"papers": len(papers), "versions": set_up(work)}
    os.environ |= environment(work)
    contestants = {name: one for name, one in lineup(work, corpus).items() if name in options.only}
    for name, contestant in contestants.items():
        if name in options.reindex or name not in measured:
            measured.pop(name, None)  # so that an index left half-built is never kept
            results["cold"].pop(name, None)
            begin(f"{LABELS[name]}: indexing")
            measured[name] = (index_ours if name == OURS else index)(contestant)
        begin(f"{LABELS[name]}: warm queries")
        measured[name] |= ask_warm(contestant, papers)
    begin("Cold queries")
    results["cold"] |= ask_cold(contestants, is_trial=options.papers is not None)
    is_whole = options.papers is None and results["cold"].keys() >= LABELS.keys()
    plot = PLOT if is_whole else corpus / PLOT.name
    begin(f"Saved {saved}. Drawing {plot}")
    print_tables(results)
    draw(results, plot)


if __name__ == "__main__":
    main()
