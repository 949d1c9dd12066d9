"""A task that needs no labels: a piece of a paper must find the rest of it."""

import random
import tempfile
from dataclasses import replace
from pathlib import Path

from explorer.errors import ExplorerError
from explorer.index.encoders import Encoders
from explorer.index.snapshot import Reader, Snapshot
from explorer.ingest.writer import Writer, open_writer
from explorer.paper import Paper
from explorer.results import Report
from explorer.store import catalogue, sampling, sources, vectors
from explorer.store.database import Database
from explorer.store.identity.fingerprint import Fingerprint
from explorer.store.papers import papers_as_added, papers_at
from explorer.store.records import Incoming
from explorer.text.passages import sentences_of
from explorer.tools.evaluate.scoring import Evaluation, Judged, score_modes
from explorer_index.progress import Progress

_QUERIES = 200
_MOST_PENDING = 1000  # the copy would embed them, and the work would be thrown away
_TASK = "held-out"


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
        with open_writer(folder, encoders, snapshot.progress) as writer:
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
