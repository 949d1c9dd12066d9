"""`remove`: forgets papers, or a source and what only it had."""

from collections.abc import Sequence
from pathlib import Path

from explorer.errors import ExplorerError, UsageError
from explorer.ingest import catalogue
from explorer.ingest.sync import Confirm
from explorer.ingest.writer import Writer
from explorer.results import Report
from explorer.store.database import Database
from explorer.store.filters import rows_passing
from explorer.store.lookup import find_row
from explorer.store.papers import number_at, papers_at
from explorer.store.sources import all_sources
from explorer.text.folding import readable
from explorer.text.wording import counted


def remove(
    writer: Writer,
    papers: Sequence[str],
    where: Sequence[str],
    source: str | None,
    confirm: Confirm,
) -> Report:
    if (source is None) == (not papers and not where):
        raise UsageError(
            "Say what to remove: papers, a --where condition or both; or else one --source."
        )
    with writer.change():
        if source is None:
            report = _remove_papers(writer.db, papers, where, confirm)
        else:
            report = _remove_source(writer.db, source, confirm)
    # A paper can get new text when the source that gave its title goes.
    return writer.finish(report, embed=source is not None)


def _remove_papers(
    db: Database, papers: Sequence[str], where: Sequence[str], confirm: Confirm
) -> Report:
    passing = rows_passing(db, where)
    if passing.notes and passing.rows:
        # With `!=`, a mistyped value would pass every paper.
        raise ExplorerError(f"{' '.join(passing.notes)} Nothing was removed: check the condition.")
    rows = {find_row(db, paper) for paper in papers} if papers else passing.rows or set()
    if passing.rows is not None:
        rows &= passing.rows
    report = Report(notes=passing.notes)
    if rows and not papers:
        _ask(confirm, f"Remove {counted(len(rows), 'paper')} with {' and '.join(where)}?")
    if papers:
        report.notes += [f"Removed {p.id}: {p.label}" for p in papers_at(db, rows).values()]
    for row in sorted(rows):
        catalogue.remove_paper(db, number_at(db, row))
    report.removed = len(rows)
    return report


def _remove_source(db: Database, typed: str, confirm: Confirm) -> Report:
    known = all_sources(db)
    places = {readable(typed), readable(str(Path(typed).resolve()))}
    named = [n for n, source in known.items() if source.name == readable(typed)]
    named += [n for n, source in known.items() if source.location in places]
    if not named:
        names = ", ".join(source.name for source in known.values()) or "none"
        raise ExplorerError(f"This library has no source named {typed!r}. Its sources: {names}.")
    records = db.execute("SELECT number FROM records WHERE source = ?", named[:1]).fetchall()
    removed = catalogue.drop_records(db, [record for (record,) in records])
    db.execute("DELETE FROM sources WHERE number = ?", named[:1])
    name = known[named[0]].name
    _ask(confirm, f"Forget {name}, and {counted(removed, 'paper')} that no other source has?")
    return Report(removed=removed)


def _ask(confirm: Confirm, question: str) -> None:
    if not confirm(question):
        raise ExplorerError("Nothing was removed.")
