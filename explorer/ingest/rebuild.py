"""`rebuild`: makes the indexes anew from the store, and if asked the vectors too."""

from explorer.ingest.writer import Writer
from explorer.report import Report
from explorer.store import vectors
from explorer.store.database import transaction
from explorer.store.probes import PROBE_DIGESTS
from explorer_index.recipe import model_name


def rebuild(writer: Writer, *, model: str | None, reembed: bool) -> Report:
    db, report = writer.db, Report()
    if model is not None or reembed:
        name = vectors.model_of(db) if model is None else model_name(model)
        recipe = writer.encoders.get(name).recipe
        space = vectors.find_space(db)
        if reembed or space is None or space.recipe != recipe:
            # The old space answers until the new one is whole.
            with transaction(db):
                space = vectors.begin_space(db, recipe, active=False)
            writer.embed(space, report)
        with transaction(db):
            vectors.activate(db, space)  # which also gives up an interrupted switch to another
    with transaction(db):
        vectors.drop_unused(db, keep=PROBE_DIGESTS)
    return writer.finish(report, anew=True)
