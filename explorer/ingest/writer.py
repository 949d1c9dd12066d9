"""The steps that every change ends with: commit, index the words, embed, index the vectors."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path

from explorer.index import keyword_files, vector_files
from explorer.index.embedding import Embedding
from explorer.index.encoders import Encoders
from explorer.results import Report
from explorer.store import database, revisions, topics, vectors
from explorer.store.database import Database, transaction
from explorer.store.locks import Lock, holding
from explorer.store.vectors import Space, SpaceGoneError, Span
from explorer_index.errors import ModelError
from explorer_index.models.job import Place, open_place
from explorer_index.progress import OnProgress, Progress

Confirm = Callable[[str], bool]

_STEPS_BETWEEN_LOOKS = 50  # for a command that is waiting
_STEPS_BETWEEN_COMMITS = 20_000
# Until they are published, each reader has to fetch new vectors from the store.
_MOST_UNPUBLISHED = 50_000


class Writer:
    """What a job that changes the library works with. Several may be at work at once."""

    def __init__(
        self, folder: Path, encoders: Encoders, progress: OnProgress, place: Place
    ) -> None:
        self.folder, self.encoders, self.progress, self.place = folder, encoders, progress, place
        self._own_rows: Span | None = None  # holds every row that this writer has made
        self._steps = 0

    @cached_property
    def db(self) -> Database:
        """Opened at the first use, so that an `add` that fails leaves no empty library behind."""
        return database.open_for_writing(self.folder, self.progress)

    def close(self) -> None:
        if "db" in vars(self):
            self.db.close()

    def holding(self, lock: Lock, *, wait: bool = True) -> AbstractContextManager[bool]:
        return holding(database.folder_of(self.db), lock, self.progress, wait=wait)

    @contextmanager
    def change(self) -> Iterator[None]:
        """A transaction that changes papers."""
        with transaction(self.db, self.progress):
            yield
            self._seal()

    def step(self, progress: Progress) -> None:
        """Between two steps of a long change, which may keep what it has done and let others in."""
        if progress.done % 500 == 0 or (progress.done == progress.total and progress.done > 500):
            self.progress(progress)
        self._steps += 1
        if self._steps % _STEPS_BETWEEN_COMMITS == 0 or (
            self._steps % _STEPS_BETWEEN_LOOKS == 0 and database.is_awaited(self.db)
        ):
            self._seal()
            database.give_way(self.db, self.progress)

    def finish(self, report: Report, *, is_small: bool = False, anew: bool = False) -> Report:
        """A small change embeds only the texts that it made, and waits for no index."""
        # Words come first, so that the library answers while it is being embedded.
        self.publish(partial(keyword_files.publish, anew=anew), wait=not is_small)
        if not is_small:
            self._embed_all(report, even_if_taken=anew)
        elif self._own_rows:
            self._embed_if_possible(self._own_rows, report)
        if topics.is_in_use(self.db):
            with transaction(self.db, self.progress):
                topics.join_nearest(self.db, self.progress)
        self.publish(partial(vector_files.publish, anew=anew), wait=not is_small)
        report.papers = revisions.current(self.db).papers
        return report

    def publish(
        self, write: Callable[[Database, Path, OnProgress], None], *, wait: bool = True
    ) -> None:
        """Write index files from one state of the store. Readers catch up with what they lack."""
        with self.holding(Lock.INDEXES, wait=wait) as is_held:
            if is_held:
                with database.one_view(self.db):
                    write(self.db, self.folder, self.progress)

    def embed(self, space: Space, span: Span, report: Report) -> None:
        unpublished, job = 0, Embedding(self.db, space, span, self.progress)
        with closing(job.run(self.encoders, self.place, report)) as batches:
            for size in batches:
                if (unpublished := unpublished + size) >= _MOST_UNPUBLISHED:
                    unpublished = 0
                    self.publish(partial(vector_files.publish, merge=False))

    def _embed_all(self, report: Report, *, even_if_taken: bool) -> None:
        """What an interrupted command left too, unless a running one is seeing to that."""
        with self.holding(Lock.BACKLOG, wait=False) as is_free:
            if is_free or even_if_taken:
                self._embed_if_possible(Span(0, revisions.current(self.db).last_row), report)
                return
        if self._own_rows:
            self._embed_if_possible(self._own_rows, report)
        if pending := vectors.count_pending(self.db, vectors.find_space(self.db)):
            report.notes.append(f"Another command is still embedding {pending:,} of the papers.")

    def _embed_if_possible(self, span: Span, report: Report) -> None:
        try:
            while space := vectors.find_space(self.db) or self._first_space():
                with suppress(SpaceGoneError):  # a rebuild has put another in its place
                    return self.embed(space, span, report)
        except ModelError as error:
            report.notes.append(
                f"{error} The papers are stored, and are found by keyword until you run: "
                "paper-explorer rebuild"
            )

    def _first_space(self) -> Space | None:
        if not revisions.current(self.db).papers:
            return None
        recipe = self.encoders.get(vectors.model_of(self.db)).recipe
        with transaction(self.db, self.progress):
            return vectors.find_space(self.db) or vectors.begin_space(self.db, recipe, active=True)

    def _seal(self) -> None:
        before = revisions.current(self.db).last_row
        revisions.seal(self.db)
        if (last := revisions.current(self.db).last_row) > before:
            self._own_rows = Span(self._own_rows.after if self._own_rows else before, last)


@contextmanager
def open_writer(
    folder: Path,
    encoders: Encoders,
    progress: OnProgress,
    device: str = "auto",
    ray: str | None = None,
) -> Iterator[Writer]:
    with (
        open_place(progress, device, ray) as place,
        closing(Writer(folder, encoders, progress, place)) as writer,
    ):
        yield writer
