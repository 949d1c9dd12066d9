"""Builds the sample's library on first use."""

from contextlib import closing
from io import BytesIO
from pathlib import Path

from explorer.errors import explained
from explorer.index.encoders import Encoders
from explorer.ingest.reading import Reading
from explorer.ingest.sample import PAPERS_FILE, sample_folder
from explorer.ingest.storing import take_in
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
            reading = Reading(source, BytesIO(), report)
            reading.read(sources.read(file, progress), progress)
            with open_writer(folder, encoders, progress) as writer:
                take_in(writer, reading, report, restore=True)
                if embedded:
                    writer.finish(report, anew=True)
    return folder, report.notes


def _is_ready(folder: Path, embedded: bool) -> bool:
    if not database.exists(folder):
        return False
    with closing(database.begin_reading(folder)) as db:
        is_pending = vectors.count_pending(db, vectors.find_space(db))
        return bool(revisions.current(db).papers) and not (embedded and is_pending)
