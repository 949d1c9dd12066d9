"""A user's own queries and judgements, in BEIR's form."""

import gzip
import json
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from explorer.errors import ExplorerError
from explorer.index.snapshot import Snapshot
from explorer.store.lookup import rows_named
from explorer.store.papers import ids_as_added
from explorer.text.decoding import best_reading
from explorer.text.wording import counted
from explorer.tools.evaluate.scoring import Evaluation, Judged, score_modes

_MAX_BYTES = 500_000_000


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
