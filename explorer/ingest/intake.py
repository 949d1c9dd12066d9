"""One reading of one source, matched against what the library has from it."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from explorer.errors import SourceError
from explorer.ingest import catalogue
from explorer.read.clean import UnusableRecord, to_paper
from explorer.read.record import Broken, Entry, Record
from explorer.read.sources.paths import text_to_path
from explorer.read.sources.source import Extent, Source
from explorer.results import Report, Skipped
from explorer.store import keys, sources
from explorer.store.database import Database
from explorer.store.identity.fingerprint import Fingerprint, is_update, paper_to_join
from explorer.store.papers import IN_LIST, decode_record
from explorer_index.progress import OnProgress, Progress

# Raise this when cleaning changes, so that sources read again are cleaned again.
_CLEANING = "1"
_CHECKPOINT_RECORDS = 20_000
_MOST_CANDIDATES = 50
# Where a user can delete an abstract on purpose. From a service, none means that a part was down.
_EDITABLE_KINDS = {"file", "folder", "pipe", "stdin", "python", "zotero"}
_MET = "(SELECT record FROM met)"
_REMOVED = "it was removed from this library; add --restore brings it back"

# On disk, so that memory stays flat however long the source is.
_WORK_TABLES = (
    "met (record INTEGER PRIMARY KEY, digest BLOB)",  # stored, and seen again in this reading
    "changed (digest BLOB, line INTEGER, file TEXT, data TEXT)",  # read, and not stored as it is
    "clues (key INTEGER, record INTEGER, PRIMARY KEY (key, record)) WITHOUT ROWID",
)


class Intake:
    """Reads in two passes. The first sets aside every record that the library has exactly, so the
    second can take a changed record for an update only of one that is no longer there.
    """

    def __init__(
        self, db: Database, source: Source, report: Report, progress: OnProgress, restore: bool
    ) -> None:
        self._db, self._source, self._report = db, source, report
        self._progress, self._restore = progress, restore
        self.source_number = sources.remember(db, source)
        self._records_read = self._titles_alone = 0
        self._files_read: set[str | None] = set()
        self._guessed_encodings: set[str] = set()
        self.is_complete = True  # whether all that the source holds was read
        for table in _WORK_TABLES:
            db.execute(f"CREATE TEMP TABLE IF NOT EXISTS {table}")
            db.execute(f"DELETE FROM {table.split()[0]}")
        db.execute("CREATE INDEX IF NOT EXISTS temp.met_by_digest ON met (digest)")
        [(last,)] = db.execute("SELECT coalesce(max(number), 0) FROM records")
        # The records from earlier readings that this one has not had yet. The + keeps SQLite from
        # going by their numbers, which would be all of them.
        self._unmet = (
            f"source = {self.source_number} AND +number <= {last} AND number NOT IN " + _MET
        )

    def take(self, entries: Iterable[Entry], checkpoint: Callable[[], None]) -> None:
        """Store what the source gives. `checkpoint` may commit; it is called between records."""
        try:
            for entry in entries:
                self._sort(entry)
        except SourceError as error:
            self.is_complete = False
            record_failure(self._report, self._source.name, error)
        self.is_complete &= self._records_read > 0
        [(total,)] = self._db.execute("SELECT count(*) FROM changed")
        if total:
            self._collect_clues()
        for done in range(1, total + 1):
            query = "SELECT * FROM changed WHERE rowid = ?"
            digest, line, file, data = self._db.execute(query, [done]).fetchone()
            self._store(Record(json.loads(data), line, file), digest)
            if done % 500 == 0 or (done == total and total > 500):
                self._progress(Progress("Storing papers", done, total))
            if done % _CHECKPOINT_RECORDS == 0:
                checkpoint()
        self._note_titles_alone()
        if total and self._guessed_encodings:
            self._report.notes.append(
                f"{self._source.name} is not UTF-8, and was read as "
                f"{' and '.join(sorted(self._guessed_encodings))}. If letters look wrong, remove "
                "the source and add it with --encoding: cp1250 for Polish, cp1251 for Russian."
            )

    def spare_silent_files(self) -> list[str]:
        """A folder's files that are still there but gave no record. Theirs count as not missing."""
        stored = f"records WHERE {self._unmet}"
        silent = [
            file
            for (file,) in self._db.execute(f"SELECT DISTINCT file FROM {stored} AND file != ''")
            if file not in self._files_read
            and os.path.lexists(text_to_path(f"{self._source.location}/{file}"))
        ]
        query = f"INSERT INTO met (record) SELECT number FROM {stored} AND file {IN_LIST}"
        self._db.execute(query, [json.dumps(silent)])
        return silent

    def missing_records(self) -> list[int]:
        """The stored records that this reading did not have."""
        query = f"SELECT number FROM records WHERE {self._unmet} ORDER BY number"
        return [record for (record,) in self._db.execute(query)]

    def _sort(self, entry: Entry) -> None:
        if isinstance(entry, Broken):
            self._skip(entry, entry.reason)
            self.is_complete &= entry.harmless
            return
        self._records_read += 1
        self._files_read.add(entry.file)
        if entry.guessed_encoding:
            self._guessed_encodings.add(entry.guessed_encoding)
        if self._records_read % 5000 == 0:
            self._progress(Progress(f"Reading {self._source.name}", self._records_read))
        data = json.dumps(entry.values, default=str)
        digest = keys.digest(_CLEANING, data)
        # Equal records are met in the order in which they were stored.
        query = """SELECT number, paper FROM records WHERE source = :source AND digest = :digest
            AND number > (SELECT coalesce(max(record), 0) FROM met WHERE digest = :digest)
            ORDER BY number LIMIT 1"""
        values = {"source": self.source_number, "digest": digest}
        if known := self._db.execute(query, values).fetchone():
            self._meet(known[0], entry, digest)
            self._report.unchanged += self._admit(entry, known[1])
        else:
            changed = [digest, entry.line, entry.file, data]
            self._db.execute("INSERT INTO changed VALUES (?, ?, ?, ?)", changed)

    def _store(self, entry: Record, digest: bytes) -> None:
        db, report = self._db, self._report
        try:
            new = Fingerprint.of(to_paper(entry.values))
        except UnusableRecord as error:
            self._skip(entry, str(error))
            self.is_complete = False
            return
        self._titles_alone += not new.record.abstract
        if earlier := self._earlier_state(new):
            record, paper, old = earlier
            self._meet(record, entry)
            if not new.record.abstract and self._source.kind not in _EDITABLE_KINDS:
                new = Fingerprint.of(replace(new.record, abstract=old.record.abstract))
            catalogue.update_record(db, record, paper, new, digest)
            if self._admit(entry, paper):
                report.unchanged += old.record == new.record
                report.updated += old.record != new.record
            return
        if found := paper_to_join(db, new):
            merged = catalogue.join_paper(db, self.source_number, new, digest, *found)
            if self._admit(entry, found[0]):
                report.merged.append(merged)
        else:
            catalogue.create_paper(db, self.source_number, new, digest)
            report.added += 1
        if entry.file:
            self._meet(db.execute("SELECT max(number) FROM records").fetchone()[0], entry)

    def _note_titles_alone(self) -> None:
        """A misspelt column name looks just like a list of titles."""
        is_file = self._source.kind == "file" and not self._source.options.fetch_abstracts
        if is_file and self._titles_alone == self._records_read > 1:
            self._report.notes.append(
                f"No record of {self._source.name} has an abstract. If one of its columns holds "
                "them, add it again with --column abstract=NAME; --fetch-abstracts looks them up."
            )

    def _admit(self, entry: Record, paper: int) -> bool:
        """Whether a paper is live already. A removed one is counted here: restored, or skipped."""
        if not catalogue.is_removed(self._db, paper):
            return True
        if self._restore:
            catalogue.restore_paper(self._db, paper)
            self._report.added += 1
        else:
            self._skip(entry, _REMOVED)
        return False

    def _collect_clues(self) -> None:
        # Each reading of standard input is another text, so only an id says "this one again".
        if self._source.extent is not Extent.ONCE:
            query = f"SELECT number, data FROM records WHERE {self._unmet}"
            self._db.executemany(
                "INSERT OR IGNORE INTO clues VALUES (?, ?)",
                (
                    (key, record)
                    for record, data in self._db.execute(query)
                    for key in _clues(Fingerprint.of(decode_record(data)))
                ),
            )

    def _earlier_state(self, new: Fingerprint) -> tuple[int, int, Fingerprint] | None:
        """The record that this one updates, with its paper."""
        by_id = "records WHERE given_id = ?"
        by_clue = "clues CROSS JOIN records ON number = record WHERE key = ?"
        searches: list[tuple[str, Sequence[object]]] = [
            *([(by_id, [new.record.id])] if new.record.id else []),
            *((by_clue, [key]) for key in _clues(new)),
        ]
        for search, values in searches:
            query = f"""SELECT number, paper, data FROM {search} AND {self._unmet}
                LIMIT {_MOST_CANDIDATES}"""
            fitting = [
                (record, paper, old)
                for record, paper, data in self._db.execute(query, values).fetchall()
                if is_update(new, old := Fingerprint.of(decode_record(data)))
            ]
            if len({paper for _, paper, _ in fitting}) == 1:
                return fitting[0]
        return None

    def _meet(self, record: int, entry: Record, digest: bytes | None = None) -> None:
        self._db.execute("INSERT INTO met VALUES (?, ?)", [record, digest])
        if entry.file:
            query = "UPDATE records SET file = ? WHERE number = ? AND file IS NOT ?"
            self._db.execute(query, [entry.file, record, entry.file])

    def _skip(self, entry: Entry, reason: str) -> None:
        self._report.skipped.append(skipped(self._source, entry, reason))


def skipped(source: Source, entry: Entry, reason: str) -> Skipped:
    return Skipped(f"{source.name}/{entry.file}" if entry.file else source.name, entry.line, reason)


def record_failure(report: Report, source: str, error: SourceError) -> None:
    report.failures.append(str(error))
    report.skipped.append(Skipped(source, None, str(error)))


def _clues(record: Fingerprint) -> list[int]:
    """What may stay the same when a record is edited, the most telling first."""
    texts = {
        "doi": record.identifiers.get("doi"),
        "abstract": record.abstract,
        "title": record.title,
    }
    return [record.content, *(keys.key(name, text) for name, text in texts.items() if text)]
