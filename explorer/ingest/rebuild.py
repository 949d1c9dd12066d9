"""`rebuild`: makes the indexes anew from the store, and if asked the vectors too."""

from explorer.index import keyword_files, vector_files
from explorer.index.unrelated_queries import PROBE_DIGESTS
from explorer.ingest.writer import Writer
from explorer.results import Report
from explorer.store import vectors
from explorer.store.database import transaction
from explorer_index.models.recipe import Recipe, model_name


def rebuild(writer: Writer, *, model: str | None, reembed: bool) -> Report:
    db = writer.db
    if model is not None or reembed:
        name = vectors.model_of(db) if model is None else model_name(model)
        recipe = writer.encoders.get(name).recipe
        space = vectors.find_space(db)
        if reembed or space is None or space.recipe != recipe:
            return _embed_anew(writer, recipe)
        with transaction(db):
            vectors.activate(db, space)  # which gives up an interrupted switch to another
    with transaction(db):
        vectors.drop_unused(db, keep=PROBE_DIGESTS)
    return writer.finish(Report(), anew=True)


def _embed_anew(writer: Writer, recipe: Recipe) -> Report:
    """The old space answers until the new one is whole and indexed."""
    db, report = writer.db, Report()
    with transaction(db):
        space = vectors.begin_space(db, recipe, active=False)
    writer.embed(space, report)
    keyword_files.publish(db, writer.folder, writer.progress, anew=True)
    vector_files.switch_to(db, space, writer.folder, writer.progress)
    return writer.finish(report)
