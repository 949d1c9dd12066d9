"""The steps that every change ends with: commit, index the words, embed, index the vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from explorer.index import keyword_files, vector_files
from explorer.index.embedding import Embedding
from explorer.index.encoders import Encoders
from explorer.results import Report
from explorer.store import revisions, topics, vectors
from explorer.store.database import Database, transaction, writing
from explorer_index.errors import ModelError
from explorer_index.models.job import Place
from explorer_index.models.machine import ThisMachine
from explorer_index.progress import OnProgress


@dataclass(frozen=True)
class Writer:
    """What a job that changes the library works with. It holds the writer's lock."""

    db: Database
    folder: Path
    encoders: Encoders
    progress: OnProgress
    place: Place

    @contextmanager
    def change(self) -> Iterator[None]:
        """A transaction that changes papers."""
        with transaction(self.db):
            yield
            revisions.seal(self.db)

    def checkpoint(self) -> None:
        """Keep what a long change has done so far."""
        revisions.seal(self.db)
        self.db.execute("COMMIT")
        self.db.execute("BEGIN IMMEDIATE")

    def finish(self, report: Report, *, embed: bool = True, anew: bool = False) -> Report:
        # Words come first, so that the library answers while it is being embedded.
        keyword_files.publish(self.db, self.folder, self.progress, anew=anew)
        if embed:
            self._embed_if_possible(report)
        topics.join_nearest(self.db, self.progress)
        vector_files.publish(self.db, self.folder, self.progress, anew=anew)
        report.papers = revisions.current(self.db).papers
        return report

    def embed(self, space: vectors.Space, report: Report) -> None:
        publish = partial(vector_files.publish, self.db, self.folder, self.progress, merge=False)
        Embedding(self.db, space, self.progress, report, publish).run(self.encoders, self.place)

    def _embed_if_possible(self, report: Report) -> None:
        space = vectors.find_space(self.db)
        try:
            if space is None and revisions.current(self.db).papers:
                recipe = self.encoders.get(vectors.model_of(self.db)).recipe
                with transaction(self.db):
                    space = vectors.begin_space(self.db, recipe, active=True)
            if space:
                self.embed(space, report)
        except ModelError as error:
            report.notes.append(
                f"{error} The papers are stored, and are found by keyword until you run: "
                "paper-explorer rebuild"
            )


@contextmanager
def open_writer(
    folder: Path, encoders: Encoders, progress: OnProgress, place: Place | None = None
) -> Iterator[Writer]:
    with writing(folder, progress) as db:
        yield Writer(db, folder, encoders, progress, place or Place(ThisMachine(progress)))
