"""`rebuild`: makes the indexes anew from the store, and if asked the vectors too."""

from functools import partial

from explorer.index import keyword_files, vector_files
from explorer.index.noise_floor import PROBE_DIGESTS
from explorer.ingest.storing import incoming
from explorer.ingest.writer import Writer
from explorer.paper import Paper
from explorer.read.clean import CLEANING
from explorer.read.papers import paper_of
from explorer.read.record import Record
from explorer.results import Report
from explorer.store import catalogue, records, vectors
from explorer.store.database import one_view, transaction
from explorer.store.locks import Lock
from explorer.text.cleaning import clean_abstract
from explorer_index.models.recipe import Recipe, model_name
from explorer_index.progress import Progress


def rebuild(writer: Writer, *, model: str | None, reembed: bool) -> Report:
    db, report = writer.db, Report()
    name = model_name(model) if model is not None else vectors.model_of(db) if reembed else None
    recipe = writer.encoders.get(name).recipe if name else None
    _clean_again(writer, report)
    space = vectors.find_space(db)
    if recipe and (reembed or space is None or space.recipe != recipe):
        _embed_anew(writer, recipe, report)
        return writer.finish(report)
    with transaction(db, writer.progress):
        if recipe and space:
            vectors.activate(db, space)  # which gives up an interrupted switch to another
        vectors.drop_unused(db, keep=PROBE_DIGESTS)
    return writer.finish(report, anew=True)


def _clean_again(writer: Writer, report: Report) -> None:
    """Today's rules reach what earlier ones cleaned, whether or not its source is still there."""
    db = writer.db
    with writer.holding(Lock.RECORDS):
        stale = records.numbers_cleaned_before(db, CLEANING)
        with writer.change():
            for done, number in enumerate(stale, 1):
                old, given = records.stored(db, number), records.as_given(db, number) or {}
                if isinstance(paper := paper_of(Record(given)), Paper):
                    report.updated += paper != records.cleaned(db, number)
                    catalogue.update_record(db, old, incoming(given, paper, old.digest, old.file))
                writer.step(Progress("Cleaning papers", done, len(stale)))
            for origin, raw in catalogue.abstracts_cleaned_before(db, CLEANING):
                catalogue.update_fetched_abstract(db, origin, clean_abstract(raw), CLEANING)


def _embed_anew(writer: Writer, recipe: Recipe, report: Report) -> None:
    """The old space answers until the new one is whole and indexed."""
    db, folder, progress = writer.db, writer.folder, writer.progress
    with transaction(db, progress):
        space = vectors.begin_space(db, recipe, active=False)
    writer.embed(space, vectors.EVERY_ROW, report)
    writer.publish(partial(keyword_files.publish, anew=True))
    with writer.holding(Lock.INDEXES):
        with one_view(db):
            show = vector_files.prepare(db, space, folder, progress)
        with transaction(db, progress):
            vectors.activate(db, space)
        show()
