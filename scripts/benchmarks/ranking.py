"""nDCG on the judged tasks, through the public `Library`, beside three baselines."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from baselines import BASELINES, texts_of
from tasks import Bench, Grades, Task, command_line

from explorer import Library

TASKS = ["SciFact", "SciTLDR", "CSFCube", "ICLR search", "ICLR related"]
RANKERS = [*BASELINES, "fast semantic", "fast keyword", "fast", "best"]

Ranking = Iterable[list[str]]  # for each hit, the ids that it answers to


def ndcg(task: Task, ranking: Ranking, grades: Grades) -> float:
    def discounted(gains: Iterable[int]) -> float:
        top = islice(gains, task.depth)
        return sum(gain / math.log2(place + 2) for place, gain in enumerate(top))

    hits = (ids for ids in ranking if not task.judged_only or grades.keys() & ids)
    found = discounted(max(grades.get(name, 0) for name in ids) for ids in hits)
    return 100 * found / (discounted(sorted(grades.values(), reverse=True)) or 1)


def ours(library: Library, task: Task, mode: str) -> Iterator[Ranking]:
    limit = library.info().papers if task.judged_only else task.depth
    for query, _ in task.queries:
        ask = library.related if task.is_related else library.search
        yield [[hit.paper.id, *hit.paper.aliases] for hit in ask(query, limit=limit, mode=mode)]


def baseline(bench: Bench, task: Task, name: str) -> Iterator[Ranking]:
    ids = [record["id"] for record in bench.records(task.corpus)]
    papers = texts_of(bench, task.corpus)
    text_of = dict(zip(ids, papers, strict=True))
    queries = [text_of[query] if task.is_related else query for query, _ in task.queries]
    all_scores = BASELINES[name](bench, papers, queries)
    for (query, _), scores in zip(task.queries, all_scores, strict=True):
        best = np.argsort(-scores, kind="stable")[: None if task.judged_only else task.depth + 1]
        yield [[ids[n]] for n in best if not (task.is_related and ids[n] == query)]


def with_interval(values: list[float]) -> str:
    """The mean, and its 95% bootstrap interval."""
    draws = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    low, high = np.quantile(draws, [0.025, 0.975])
    return f"{np.mean(values):.1f} ({low:.1f}–{high:.1f})"


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--tasks", nargs="+", default=TASKS, choices=[*TASKS, "SciFact train"])
    parser.add_argument("--rankers", nargs="+", default=RANKERS, choices=RANKERS)
    parser.add_argument("--half", action="store_true", help="every second query: those for tuning")
    options = parser.parse_args()
    bench = Bench(options.data, options.work)
    print(f"| nDCG | {' | '.join(options.tasks)} |\n|{'---|' * (len(options.tasks) + 1)}")
    for ranker in options.rankers:
        cells = []
        for task in map(bench.task, options.tasks):
            if options.half and not task.judged_only:
                del task.queries[1::2]
            if ranker in BASELINES:
                rankings = baseline(bench, task, ranker)
            else:
                model, _, mode = ranker.partition(" ")
                rankings = ours(bench.library(task.corpus, model), task, mode or "hybrid")
            cases = zip(rankings, task.queries, strict=True)
            cells.append(with_interval([ndcg(task, found, grades) for found, (_, grades) in cases]))
        print(f"| {ranker} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
