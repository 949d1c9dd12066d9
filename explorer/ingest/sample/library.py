"""Builds the sample's library on first use."""

from contextlib import closing
from pathlib import Path

from explorer.errors import explained
from explorer.index.encoders import Encoders
from explorer.ingest.intake import Intake
from explorer.ingest.sample import PAPERS_FILE, sample_folder
from explorer.ingest.writer import open_writer
from explorer.read import sources
from explorer.read.sources.source import Extent, Source
from explorer.results import Report
from explorer.store import database, revisions, vectors
from explorer_index.progress import OnProgress


def prepared_sample(
    encoders: Encoders, progress: OnProgress, *, embedded: bool
) -> tuple[Path, list[str]]:
    """Its folder, and what kept it from being embedded, if anything did."""
    folder, report = sample_folder(), Report()
    with explained(folder, writing=True):
        if not _is_ready(folder, embedded):
            source = Source("sample", "built in", "sample", Extent.ONCE)
            file = sources.identify(PAPERS_FILE, source.options)
            with open_writer(folder, encoders, progress) as writer:
                with writer.change():
                    intake = Intake(writer.db, source, report, progress, restore=True)
                    intake.take(sources.read(file, progress), writer.checkpoint)
                writer.finish(report, embed=embedded)
    return folder, report.notes


def _is_ready(folder: Path, embedded: bool) -> bool:
    if not database.exists(folder):
        return False
    with closing(database.begin_reading(folder)) as db:
        is_pending = vectors.count_pending(db, vectors.find_space(db))
        return bool(revisions.current(db).papers) and not (embedded and is_pending)
