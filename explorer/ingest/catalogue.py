"""Changes to single papers. Each leaves the derived tables true to the records."""

from datetime import date

from explorer.ingest import naming, origins
from explorer.results import Merged
from explorer.store import filters, keys, revisions, topics
from explorer.store.database import Database
from explorer.store.identity.fingerprint import Fingerprint
from explorer.store.papers import encode_record, paper_numbered, records_of


def create_paper(db: Database, source: int, new: Fingerprint, digest: bytes) -> None:
    name = naming.free_name(db, new)
    [(paper,)] = db.execute(
        "INSERT INTO papers (id, id_is_given, added) VALUES (?, ?, ?) RETURNING number",
        [name, bool(new.record.id), date.today().isoformat()],
    )
    _insert_record(db, source, paper, new, digest)
    naming.add_names(db, paper, [name, *new.record.aliases])
    keys.set_keys(db, paper, new.stored_keys())
    _refresh_row(db, paper)


def join_paper(
    db: Database, source: int, new: Fingerprint, digest: bytes, paper: int, reason: str
) -> Merged:
    query = (
        "SELECT 1 FROM keys JOIN records USING (paper) WHERE key = ? AND paper = ? AND source = ?"
    )
    is_repeat = db.execute(query, [new.content, paper, source]).fetchone()
    origins.note_paper(db, paper)
    record = _insert_record(db, source, paper, new, digest)
    earlier_id = naming.id_of(db, paper)
    name = naming.free_name(db, new, paper)
    naming.add_names(db, paper, [name, *new.record.aliases])
    origins.note_newcomer(db, record, name, bool(new.record.id))
    origins.note_names(db, record, paper, [name, *new.record.aliases])
    if new.record.id:
        naming.offer_id(db, paper, name)
    db.execute("INSERT INTO merges VALUES (?, ?, ?)", [record, name, reason])
    if new.record.id or not is_repeat:
        refresh(db, paper)
    into = naming.id_of(db, paper)
    return Merged(earlier_id if into == name else name, into)


def merge_papers(db: Database, kept: int, others: list[int], reason: str) -> None:
    """One paper takes the records and names of others, and keeps its id."""
    origins.note_paper(db, kept)
    for other in others:
        origins.note_paper(db, other)
        _retire(db, other)
        values = {"kept": kept, "other": other, "id": naming.id_of(db, other), "reason": reason}
        for statement in (
            "INSERT OR IGNORE INTO merges SELECT number, :id, :reason FROM records",
            "UPDATE records SET paper = :kept",
            "UPDATE names SET paper = :kept",
            "UPDATE OR IGNORE fetched_abstracts SET paper = :kept",
        ):
            db.execute(f"{statement} WHERE paper = :other", values)
        db.execute("DELETE FROM papers WHERE number = ?", [other])
    refresh(db, kept)


def update_record(db: Database, record: int, paper: int, new: Fingerprint, digest: bytes) -> None:
    db.execute(
        "UPDATE records SET given_id = ?, digest = ?, data = ? WHERE number = ?",
        [new.record.id, digest, encode_record(new.record), record],
    )
    naming.add_names(db, paper, [new.record.id, *new.record.aliases])
    naming.offer_own_id(db, paper, new)
    if db.execute("SELECT 1 FROM records WHERE paper = ? LIMIT 1 OFFSET 1", [paper]).fetchone():
        origins.note_names(db, record, paper, [new.record.id, *new.record.aliases])
    refresh(db, paper)


def drop_records(db: Database, records: list[int]) -> int:
    """Forget records, and the papers that then have none. Returns how many live papers went."""
    papers = {
        paper
        for record in records
        for (paper,) in db.execute("DELETE FROM records WHERE number = ? RETURNING paper", [record])
    }
    gone = 0
    for paper in sorted(papers):
        if records_of(db, paper):
            refresh(db, paper)
        else:
            gone += _retire(db, paper)
            db.execute("DELETE FROM papers WHERE number = ?", [paper])
    return gone


def remove_paper(db: Database, paper: int) -> None:
    """Its records stay, so that they are recognised, and kept out, when they are read again."""
    db.execute("INSERT OR IGNORE INTO removals VALUES (?)", [paper])
    _retire(db, paper)


def restore_paper(db: Database, paper: int) -> None:
    db.execute("DELETE FROM removals WHERE paper = ?", [paper])
    _refresh_row(db, paper)


def is_removed(db: Database, paper: int) -> bool:
    return db.execute("SELECT 1 FROM removals WHERE paper = ?", [paper]).fetchone() is not None


def refresh(db: Database, paper: int) -> None:
    """Derive a paper's keys, row and values again, after its records have changed."""
    found = [
        key for record in records_of(db, paper) for key in Fingerprint.of(record).stored_keys()
    ]
    keys.set_keys(db, paper, found)
    if not is_removed(db, paper):
        _refresh_row(db, paper)


def _refresh_row(db: Database, number: int) -> None:
    paper = paper_numbered(db, number)
    digests = [keys.digest(paper.title, paper.abstract), keys.digest(*paper.authors)]
    topics.release_if_changed(db, number, digests[0])
    query = "SELECT row FROM rows WHERE paper = ? AND text_digest = ? AND authors_digest = ?"
    found = db.execute(query, [number, *digests]).fetchall()
    if not found:
        _retire(db, number)
        query = (
            "INSERT INTO rows (paper, text_digest, authors_digest) VALUES (?, ?, ?) RETURNING row"
        )
        found = db.execute(query, [number, *digests]).fetchall()
    filters.index_values(db, found[0][0], paper)


def _retire(db: Database, paper: int) -> bool:
    found = db.execute("SELECT row FROM rows WHERE paper = ?", [paper]).fetchone()
    if found:
        revisions.retire_row(db, found[0])
    return found is not None


def _insert_record(db: Database, source: int, paper: int, new: Fingerprint, digest: bytes) -> int:
    [(record,)] = db.execute(
        """INSERT INTO records (source, paper, given_id, digest, data) VALUES (?, ?, ?, ?, ?)
        RETURNING number""",
        [source, paper, new.record.id, digest, encode_record(new.record)],
    )
    return int(record)
