"""`evaluate`: each mode's quality, on a user's files in BEIR's form, or on held-out titles."""

import gzip
import json
import math
import random
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from explorer.errors import ExplorerError
from explorer.index.encoders import Encoders
from explorer.index.snapshot import Reader, Snapshot
from explorer.ingest.writer import Writer
from explorer.paper import Paper
from explorer.results import Report
from explorer.search.choices import MODES, Choices
from explorer.search.search import search
from explorer.store import catalogue, sampling, sources, vectors
from explorer.store.database import Database
from explorer.store.identity.fingerprint import Fingerprint
from explorer.store.lookup import rows_named
from explorer.store.papers import ids_as_added, papers_as_added, papers_at
from explorer.store.records import Incoming
from explorer.text.decoding import best_reading
from explorer.text.passages import sentences_of
from explorer.text.wording import counted
from explorer_index.progress import Progress

_MAX_BYTES = 500_000_000
_QUERIES = 200
_MOST_PENDING = 1000  # the copy would embed them, and the work would be thrown away
_TASK = "held-out"


@dataclass(frozen=True)
class Judged:
    text: str
    grades: Mapping[str, float]  # by paper id


@dataclass(frozen=True)
class ModeScore:
    mode: str
    ndcg: float
    recall: float


@dataclass(frozen=True)
class Evaluation:
    """Both measures run from 0 to 1, and count the top `limit` hits."""

    task: str
    queries: int
    limit: int
    modes: list[ModeScore]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def score_modes(
    snapshot: Snapshot, task: str, queries: Sequence[Judged], limit: int, notes: list[str]
) -> Evaluation:
    if len(snapshot.vectors) < snapshot.size:
        notes.append("Some papers are not embedded yet, so these scores are too low. Run rebuild.")
    else:
        _ = snapshot.encoder  # without the model, all three would quietly be the keyword mode
    scores = []
    for turn, mode in enumerate(MODES):
        ndcgs, recalls = [], []
        for done, query in enumerate(queries, turn * len(queries) + 1):
            hits = search(snapshot, query.text, Choices(limit, mode=mode))
            gains = [query.grades.get(hit.paper.id, 0) for hit in hits]
            ideal = sorted(query.grades.values(), reverse=True)[:limit]
            ndcgs.append(_discounted(gains) / _discounted(ideal))
            recalls.append(sum(gain > 0 for gain in gains) / len(query.grades))
            snapshot.progress(Progress("Running queries", done, len(MODES) * len(queries)))
        scores.append(ModeScore(mode, round(fmean(ndcgs), 4), round(fmean(recalls), 4)))
    return Evaluation(task, len(queries), limit, scores, notes)


def _discounted(gains: Sequence[float]) -> float:
    return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains))


def evaluate_judged(snapshot: Snapshot, queries: Path, qrels: Path, limit: int) -> Evaluation:
    texts = dict(_queries(queries))
    grades: defaultdict[str, dict[str, float]] = defaultdict(dict)
    absent = 0
    # A judgement may name a record that has merged into another paper.
    for query, name, grade in _judgements(qrels):
        if grade > 0 and query in texts:
            found = ids_as_added(snapshot.db, rows_named(snapshot.db, name)).values()
            absent += not found
            for paper in found:
                grades[query][paper] = max(grade, grades[query].get(paper, 0))
    if not grades:
        raise ExplorerError(
            f"No line of {qrels} joins a query of {queries} to a paper of this library. "
            "Its columns must be the query's id, the paper's id and a grade above 0."
        )
    notes = []
    if absent:
        notes.append(f"Left out {counted(absent, 'judgement')} of papers that are not here.")
    if unjudged := len(texts) - len(grades):
        notes.append(f"Left out {unjudged:,} of the queries, which have no relevant paper here.")
    judged = [Judged(texts[query], found) for query, found in grades.items()]
    return score_modes(snapshot, queries.name, judged, limit, notes)


def _queries(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in _lines(path):
        try:
            query = json.loads(line)
            identifier, text = str(query["_id" if "_id" in query else "id"]), query["text"].strip()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            text = ""
        if not text:
            raise ExplorerError(
                f'{path}, line {number}: each line must be a query: {{"_id": "q1", "text": "..."}}'
            )
        yield identifier, text


def _judgements(path: Path) -> Iterator[tuple[str, str, float]]:
    for position, (number, line) in enumerate(_lines(path)):
        cells = [cell.strip() for cell in (line.split("\t") if "\t" in line else line.split())]
        try:
            grade = float(cells[-1]) if len(cells) in (3, 4) else math.nan  # TREC's form has four
        except ValueError:
            if position == 0:
                continue  # the header
            grade = math.nan
        if not math.isfinite(grade):
            raise ExplorerError(
                f"{path}, line {number}: expected a query's id, a paper's id and a grade, "
                "with tabs between them."
            )
        yield cells[0], cells[-2], grade


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise ExplorerError(f"Cannot read {path}: {cause}. Check the file.") from error
    text = best_reading(content) if len(content) <= _MAX_BYTES else None
    if text is None:
        raise ExplorerError(f"{path} is not a text file of under 500 MB. Check that it is the one.")
    return ((n, line) for n, line in enumerate(str(text).split("\n"), 1) if line.strip())


def evaluate_held_out(snapshot: Snapshot, encoders: Encoders, limit: int) -> Evaluation:
    """Works on a copy of the library or of a sample, from whose papers the queries are cut."""
    if (pending := vectors.count_pending(snapshot.db, snapshot.space)) > _MOST_PENDING:
        raise ExplorerError(
            f"{pending:,} of the papers have no vector yet. First run: paper-explorer rebuild"
        )
    rows = sampling.library_sample(snapshot.db, sampling.MOST_SURVEYED)
    random.Random(0).shuffle(rows)
    papers = papers_at(snapshot.db, rows[: 10 * _QUERIES])
    cuts = [(row, cut) for row in rows if row in papers and (cut := _cut(papers[row]))][:_QUERIES]
    if not cuts or snapshot.size < 2:
        raise ExplorerError(
            "The library has too few papers with abstracts to make a task from. Add more, "
            "or give your own with --queries and --qrels."
        )
    with tempfile.TemporaryDirectory(prefix="paper-explorer-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        with Writer(folder, encoders, snapshot.progress) as writer:
            _copy(snapshot.db, rows, {row: rest for row, (_, rest) in cuts}, writer)
            notes = writer.finish(Report()).notes
        notes.append(
            "Each query is a paper's title, or one sentence of an untitled abstract, taken out of "
            "that paper in a copy of the library. The task is to find the paper."
        )
        if len(rows) < snapshot.size:
            notes.append(
                f"The copy has a fixed sample of {len(rows):,} of the {snapshot.size:,} papers, "
                "among which a paper is easier to find."
            )
        queries = [Judged(query, {rest.id: 1}) for _, (query, rest) in cuts]
        with Reader(folder, encoders, snapshot.progress).snapshot() as altered:
            return score_modes(altered, _TASK, queries, limit, notes)


def _cut(paper: Paper) -> tuple[str, Paper] | None:
    """A query, and what is left of the paper without it."""
    if paper.title:
        query, rest = paper.title, paper.abstract.replace(paper.title, "")
    else:
        sentences = sentences_of(paper.abstract)
        query = sentences[len(sentences) // 2]
        rest = paper.abstract.replace(query, "")
    return (query, replace(paper, title="", abstract=rest.strip())) if rest.strip() else None


def _copy(db: Database, rows: list[int], altered: dict[int, Paper], writer: Writer) -> None:
    """With the vectors and all that a search reads. No two papers merge."""
    with writer.change():
        source = sources.remember(writer.db, sources.StoredSource("copy", "", "copy", "once", {}))
        for done, (row, paper) in enumerate(papers_as_added(db, rows), 1):
            copy = Fingerprint(altered.get(row, paper))
            catalogue.create_paper(writer.db, source, Incoming({}, copy, 0, b""))
            if done % 1000 == 0:
                writer.progress(Progress("Copying papers", done, len(rows)))
        vectors.copy_for_rows(db, writer.db)
