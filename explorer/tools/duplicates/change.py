"""`duplicates --merge` and `--split`. Each is one transaction."""

from collections.abc import Sequence

from explorer.errors import ExplorerError, UsageError
from explorer.ingest import catalogue
from explorer.ingest.sync import Confirm
from explorer.ingest.writer import Writer
from explorer.results import Report
from explorer.store.database import Database
from explorer.store.lookup import find_row
from explorer.store.papers import number_at, paper_numbered, records_of
from explorer.text.wording import counted
from explorer.tools.duplicates.find import Duplicates, Group, find_duplicates
from explorer.tools.duplicates.splitting import split_paper

_GROUPS_SHOWN = 5


def merge_or_split(
    writer: Writer, merge: bool, split: str | None, where: Sequence[str], confirm: Confirm
) -> Duplicates:
    if split is not None and (merge or where):
        raise UsageError("--split undoes one paper's merges. Give it without --merge or --where.")
    with writer.change():
        done = _merge(writer, where, confirm) if split is None else _split(writer.db, split)
    if done.groups:
        done.notes.extend(writer.finish(Report()).notes)
    return done


def _merge(writer: Writer, where: Sequence[str], confirm: Confirm) -> Duplicates:
    db = writer.db
    found = find_duplicates(db, where, writer.progress)
    if found.groups and not confirm(_question(found)):
        raise ExplorerError("Nothing was merged.")
    for group in found.groups:
        query = "SELECT paper FROM names WHERE name = ?"
        kept, *others = (db.execute(query, [paper.id]).fetchone()[0] for paper in group.papers)
        catalogue.merge_papers(db, kept, others, group.reason)
    return found


def _question(found: Duplicates) -> str:
    shown, rest = found.groups[:_GROUPS_SHOWN], found.groups[_GROUPS_SHOWN:]
    parts = ["\n".join(f"{p.id}  {p.label}" for p in group.papers) for group in shown]
    if rest:
        parts.append(f"And {counted(len(rest), 'more group')}: without --merge, all are listed.")
    papers = sum(len(group.papers) for group in found.groups)
    question = f"Merge {papers:,} papers into {len(found.groups):,}?"
    return "\n\n".join(["Each of these groups would become one paper:", *parts, question])


def _split(db: Database, reference: str) -> Duplicates:
    paper = number_at(db, find_row(db, reference))
    if len(records_of(db, paper)) == 1:
        single = paper_numbered(db, paper)
        raise ExplorerError(
            f"{single.id} ({single.label}) is a single record, so there is no merge to undo. "
            "A merged paper has aliases or several sources, as paper-explorer show tells."
        )
    query = "SELECT DISTINCT reason FROM merges JOIN records ON number = record WHERE paper = ?"
    reasons = "; ".join(reason for (reason,) in db.execute(query, [paper]))
    parts = [paper_numbered(db, number) for number in split_paper(db, paper)]
    return Duplicates([Group(parts, f"once merged for: {reasons}" if reasons else "once merged")])
