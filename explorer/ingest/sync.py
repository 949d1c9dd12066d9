"""`sync`: brings the library in line with its sources. When in doubt, a paper stays."""

from collections.abc import Callable

from explorer.ingest import catalogue
from explorer.ingest.abstracts import fetch_missing_abstracts
from explorer.ingest.intake import Intake
from explorer.ingest.writer import Writer
from explorer.read import sources
from explorer.read.sources.source import Extent, Source
from explorer.results import Report
from explorer.store import revisions
from explorer.store.database import Database
from explorer.store.papers import IN_LIST, as_list
from explorer.store.sources import all_sources, live_papers_of

Confirm = Callable[[str], bool]

# People download new searches over old file names, so a larger loss is asked about.
_UNASKED_SHARE = 1 / 5
_UNASKED_PAPERS = 5


def sync(writer: Writer, confirm: Confirm, dry_run: bool) -> Report:
    """One transaction, so that a dry run or a failed question changes nothing."""
    db, report = writer.db, Report()
    readable = {n: s for n, s in all_sources(db).items() if s.extent is not Extent.ONCE}
    if not readable:
        report.notes.append("No source can be read again: standard input is never synced.")
    with writer.change():
        db.execute("SAVEPOINT sync")
        dropped: list[int] = []
        for number, source in readable.items():
            before = len(live_papers_of(db, number))
            missing = _read_again(writer, source, report)
            if (count := _papers_leaving(db, number, missing)) > max(
                _UNASKED_PAPERS, before * _UNASKED_SHARE
            ):
                loss = f"{source.name} no longer has {count} of its {before} papers."
                if dry_run:
                    report.notes.append(f"{loss} sync will ask before it drops them.")
                elif not confirm(f"{loss} Drop them?"):
                    report.notes.append(f"{loss} They were kept.")
                    continue
            dropped += missing
        # Only now, so that a paper which moved between sources keeps its id.
        report.removed = catalogue.drop_records(db, dropped)
        if dry_run:
            revisions.seal(db)
            report.papers = revisions.current(db).papers
            report.notes.append("This was a dry run: nothing was changed.")
            db.execute("ROLLBACK TO sync")
            return report
    fetch_missing_abstracts(
        writer, [n for n, source in readable.items() if source.options.fetch_abstracts], report
    )
    return writer.finish(report)


def _read_again(writer: Writer, source: Source, report: Report) -> list[int]:
    """Read a source, and return the records that it certainly no longer has."""
    intake = Intake(writer.db, source, report, writer.progress, restore=False)
    intake.take(sources.read(source, writer.progress), checkpoint=lambda: None)
    report.notes += [
        f"{source.name}/{file} gave no papers, so those that it had were kept. Mend or delete it."
        for file in intake.spare_silent_files()
    ]
    missing = intake.missing_records()
    if source.extent is Extent.QUERY:
        return []
    if missing and not intake.is_complete:
        report.notes.append(
            f"{source.name} is missing, empty or has broken records, so its papers were all kept. "
            f'Mend it, or forget it with: paper-explorer remove --source "{source.name}"'
        )
        return []
    return missing


def _papers_leaving(db: Database, source: int, missing: list[int]) -> int:
    """How many live papers the source would no longer have."""
    query = f"""SELECT count(*) FROM (
        SELECT 1 FROM records JOIN rows USING (paper) WHERE source = ?
        GROUP BY paper HAVING min(records.number {IN_LIST}))"""
    count: int = db.execute(query, [source, as_list(missing)]).fetchone()[0]
    return count
