"""`sync`: brings the library in line with its sources. When in doubt, a paper stays."""

import os
from dataclasses import dataclass, field
from tempfile import TemporaryFile

from explorer.ingest.abstracts import fetch_missing_abstracts
from explorer.ingest.matching import Matching
from explorer.ingest.reading import Reading, known_sources
from explorer.ingest.storing import Storing
from explorer.ingest.writer import Confirm, Writer
from explorer.read import sources
from explorer.read.sources.source import Extent, text_to_path
from explorer.results import Report
from explorer.store import catalogue, revisions
from explorer.store.database import Database, one_view, transaction
from explorer.store.locks import Lock
from explorer.store.sources import all_sources, count_leaving, live_papers_of, readings_of
from explorer.text.wording import command
from explorer_index.progress import OnProgress, ignore_progress

# People download new searches over old file names, so a larger loss is asked about.
_UNASKED_SHARE = 1 / 5
_UNASKED_PAPERS = 5


@dataclass
class _Plan:
    """What a sync would do with one source."""

    matching: Matching
    lost: list[int] = field(default_factory=list)  # records that it certainly no longer has
    large_loss: str | None = None  # in words, if that is enough to ask about
    notes: list[str] = field(default_factory=list)


def sync(writer: Writer, confirm: Confirm, dry_run: bool) -> Report:
    """Nothing is written until every source is read and every question answered."""
    known, report = known_sources(writer.db), Report()
    readable = {n: source for n, source in known.items() if source.extent is not Extent.ONCE}
    if not readable:
        report.notes.append("No source can be read again: standard input is never synced.")
    with TemporaryFile() as spool:
        readings = {}
        for number, source in readable.items():
            reading = Reading(source, spool, report)
            readings[number, readings_of(writer.db, number)] = reading
            reading.read(sources.read(source, writer.progress), writer.progress)
        answers: dict[str, bool] = {}
        # The library may change while the user thinks, so the plans are made again afterwards.
        while unasked := _attempt(writer, readings, answers, report, dry_run):
            answers |= {loss: confirm(f"{loss} Drop them?") for loss in unasked}
    if dry_run:
        return report
    fetch_missing_abstracts(writer, readable, report)
    return writer.finish(report)


def _attempt(
    writer: Writer,
    readings: dict[tuple[int, int], Reading],  # by source, and how often it had been stored
    answers: dict[str, bool],
    report: Report,
    dry_run: bool,
) -> list[str]:
    """Carry the sync out, or else return the losses that must be asked about first."""
    db = writer.db
    with writer.holding(Lock.RECORDS):
        with one_view(db):
            # A source may have been forgotten meanwhile, or added again in a later state.
            now = {(number, readings_of(db, number)) for number in all_sources(db)}
            fresh = [reading for state, reading in readings.items() if state in now]
            plans = [_plan(db, Matching(db, each, writer.progress)) for each in fresh]
        losses = [plan.large_loss for plan in plans if plan.large_loss]
        if dry_run:
            report.notes += [f"{loss} sync will ask before it drops them." for loss in losses]
            with transaction(db, writer.progress):
                _carry_out(db, plans, report, ignore_progress)
                revisions.seal(db)
                report.papers = revisions.current(db).papers
                db.rollback()
            report.notes.append("This was a dry run: nothing was changed.")
        elif unasked := [loss for loss in losses if loss not in answers]:
            return unasked
        else:
            for plan in plans:
                if plan.large_loss and not answers[plan.large_loss]:
                    plan.lost, plan.notes = [], [*plan.notes, f"{plan.large_loss} They were kept."]
            with writer.change():
                _carry_out(db, plans, report, writer.step)
            report.notes += [
                f"Another command changed {each.source.name} meanwhile, so it was not synced."
                for each in readings.values()
                if each not in fresh
            ]
    return []


def _carry_out(db: Database, plans: list[_Plan], report: Report, step: OnProgress) -> None:
    for plan in plans:
        Storing(db, plan.matching, report, restore=False).run(step)
        report.notes += plan.notes
    # Last, so that a paper which moved between sources never leaves.
    report.removed = catalogue.mark_absent(db, (n for plan in plans for n in plan.lost))


def _plan(db: Database, matching: Matching) -> _Plan:
    plan, reading, source = _Plan(matching), matching.reading, matching.reading.source
    missing = [] if source.extent is Extent.QUERY else matching.missing()
    silent = {
        file
        for file in {record.file for record in missing} - reading.files
        if file and os.path.lexists(text_to_path(f"{source.location}/{file}"))
    }
    plan.notes = [
        f"{source.name}/{file} gave no papers, so those that it had were kept. Mend or delete it."
        for file in sorted(silent)
    ]
    if not (lost := [record.number for record in missing if record.file not in silent]):
        return plan
    if reading.broke_off or reading.lost_a_record or matching.has_unusable or not reading.size:
        plan.notes.append(
            f"{source.name} is missing, empty or has broken records, so its papers were all kept. "
            f"Mend it, or forget it with: {command('remove', '--source', source.name)}"
        )
        return plan
    plan.lost = lost
    had, leaving = (
        len(live_papers_of(db, matching.source)),
        count_leaving(db, matching.source, lost),
    )
    if leaving > max(_UNASKED_PAPERS, had * _UNASKED_SHARE):
        plan.large_loss = f"{source.name} no longer has {leaving} of its {had} papers."
    return plan
