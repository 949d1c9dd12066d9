"""Undoes a paper's merges: each record becomes the paper that it was, or would have been."""

from collections import defaultdict

from explorer.ingest import catalogue, naming, origins
from explorer.ingest.origins import Origin
from explorer.paper import Paper
from explorer.store.database import Database
from explorer.store.identity.fingerprint import Fingerprint
from explorer.store.papers import paper_numbered
from explorer.text.identifiers import identifiers_of

_Part = list[tuple[Origin, Paper]]


def split_paper(db: Database, paper: int) -> list[int]:
    """The papers that it becomes. The first keeps its number, and any name that none claims."""
    origins.note_paper(db, paper)
    parts = _parts(origins.origins_of(db, paper), paper)
    whole = paper_numbered(db, paper)
    fetched = db.execute(
        "DELETE FROM fetched_abstracts WHERE paper = ? RETURNING abstract", [paper]
    )
    known = {origin.fetched_abstract for part in parts for origin, _ in part}
    fetched_since = next((text for (text,) in fetched.fetchall() if text not in known), None)

    numbers = [paper, *(_new_paper(db, part[0][0]) for part in parts[1:])]
    [(split,)] = db.execute("SELECT coalesce(max(split), 0) + 1 FROM splits")
    for number, part in zip(numbers, parts, strict=True):
        for origin, _ in part:
            db.execute("UPDATE records SET paper = ? WHERE number = ?", [number, origin.record])
            db.execute("INSERT INTO splits VALUES (?, ?)", [origin.record, split])
            origins.return_names(db, origin.record, number)
    taken: set[str] = set()
    for number, ((origin, record), *repeats) in zip(numbers, parts, strict=True):
        name = naming.free_name(db, Fingerprint.of(record)) if origin.id in taken else origin.id
        taken.add(name)
        naming.set_id(db, number, name, origin.id_is_given)
        db.execute("UPDATE papers SET added = ? WHERE number = ?", [origin.added, number])
        was_asked_by = identifiers_of(record).items() & identifiers_of(whole).items()
        if abstract := origin.fetched_abstract or (was_asked_by and fetched_since):
            db.execute("INSERT INTO fetched_abstracts VALUES (?, ?)", [number, abstract])
        if not repeats:
            origins.forget(db, origin.record)
    # Only now does every name lead to its own part.
    for number, ((_, record), *_) in zip(numbers, parts, strict=True):
        naming.offer_own_id(db, number, Fingerprint.of(record))
        catalogue.refresh(db, number)
    return numbers


def _parts(records: _Part, paper: int) -> list[_Part]:
    """Exact repeats have nothing of their own to get back, so they part only if they are all."""
    repeats: defaultdict[tuple[str, int], _Part] = defaultdict(list)
    for origin, record in records:
        repeats[origin.id, Fingerprint.of(record).content].append((origin, record))
    parts = list(repeats.values()) if len(repeats) > 1 else [[record] for record in records]
    return sorted(parts, key=lambda part: part[0][0].paper != paper)


def _new_paper(db: Database, origin: Origin) -> int:
    """Under its old number where that is free, which puts it back in its place in `list`."""
    [(number,)] = db.execute(
        """INSERT INTO papers (number, id, id_is_given, added)
        VALUES ((SELECT ? EXCEPT SELECT number FROM papers WHERE number = ?), ?, ?, ?)
        RETURNING number""",
        [origin.paper, origin.paper, origin.id, origin.id_is_given, origin.added],
    )
    return int(number)
