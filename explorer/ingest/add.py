"""`add`: reads sources into the library. It never removes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import chain
from pathlib import Path

from explorer.errors import ExplorerError, SourceError
from explorer.index.encoders import Encoders
from explorer.ingest.abstracts import fetch_missing_abstracts
from explorer.ingest.intake import Intake, record_failure, skipped
from explorer.ingest.writer import Writer, open_writer
from explorer.read.clean import UnusableRecord, to_paper
from explorer.read.inputs import Addable, gather, open_given
from explorer.read.record import Broken, Entry
from explorer.read.sources.source import ReadOptions, Source
from explorer.results import NothingReadError, Report
from explorer.store import database, vectors
from explorer.store.sources import all_sources
from explorer.text.folding import readable
from explorer_index.errors import ModelUnavailableError
from explorer_index.models.job import Place
from explorer_index.models.recipe import model_name
from explorer_index.progress import OnProgress


def add(
    folder: Path,
    given: Iterable[Addable],
    *,
    options: ReadOptions,
    model: str | None,
    restore: bool,
    encoders: Encoders,
    place: Place,
    progress: OnProgress,
) -> Report:
    report, chosen = Report(), None if model is None else model_name(model)
    known = _known_sources(folder, chosen)
    if chosen:
        # A wrong name is refused before anything is written. A model out of reach can wait.
        with suppress(ModelUnavailableError):
            encoders.get(chosen)
    with ExitStack() as stack:

        def begin() -> Writer:
            writer = stack.enter_context(open_writer(folder, encoders, progress, place))
            if chosen:
                _refuse_other_model(writer.db, chosen)
                vectors.choose_model(writer.db, chosen)
            return writer

        # Opened at the first paper, so that a failed `add` leaves no empty library behind.
        writer: Writer | None = None
        lacking_abstracts = []
        for item in gather(given):
            source = None
            try:
                source, entries = open_given(item, options, known, progress)
                entries = _with_a_paper(source, entries, report)
            except SourceError as error:
                name = source.name if source else readable(Path(str(item)).name or str(item))
                record_failure(report, name, error)
                continue
            writer = writer or begin()
            with writer.change():
                intake = Intake(writer.db, source, report, progress, restore)
                intake.take(entries, writer.checkpoint)
            if source.options.fetch_abstracts:
                lacking_abstracts.append(intake.source_number)
        if writer is None and report.failures:
            raise NothingReadError(report)
        writer = writer or begin()
        fetch_missing_abstracts(writer, lacking_abstracts, report)
        return writer.finish(report)


def _known_sources(folder: Path, chosen_model: str | None) -> list[Source]:
    """Also refuses a model other than the library's, before it is downloaded for nothing."""
    if not database.exists(folder):
        return []
    with closing(database.begin_reading(folder)) as db:
        if chosen_model:
            _refuse_other_model(db, chosen_model)
        return list(all_sources(db).values())


def _refuse_other_model(db: database.Database, chosen: str) -> None:
    if (space := vectors.find_space(db)) and space.recipe.model != chosen:
        raise ExplorerError(
            f"This library was embedded with {space.recipe.model}, and one library has one model. "
            f'Leave out --model, or switch first with: paper-explorer rebuild --model "{chosen}"'
        )


def _with_a_paper(source: Source, entries: Iterator[Entry], report: Report) -> Iterator[Entry]:
    """The same entries, once it is certain that they hold a paper. If not, the source failed."""
    unusable: list[Broken] = []
    try:
        for entry in entries:
            if isinstance(entry, Broken):
                unusable.append(entry)
                continue
            try:
                to_paper(entry.values)
            except UnusableRecord as error:
                unusable.append(Broken(str(error), entry.line, entry.file))
            else:
                return chain(unusable, [entry], entries)
        if not unusable:
            raise SourceError(f"{source.name} holds no papers. Check that it is the right source.")
        first = skipped(source, unusable[0], unusable[0].reason)
        raise SourceError(f"{source.name} gave no papers. At {first._place}: {first.reason}.")
    except SourceError:
        report.skipped += [skipped(source, entry, entry.reason) for entry in unusable]
        raise
