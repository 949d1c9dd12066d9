"""The saved partition. It is kept by paper, so it outlives rows, vectors and models."""

from collections.abc import Iterable, Mapping

import numpy as np

from explorer.store import vectors
from explorer.store.database import Database, transaction
from explorer.store.filters import index_topics
from explorer_index.arrays import Floats, normalised

# So many members fix a topic's centre well, and keep a small `add` to a large library quick.
_MOST_MEMBERS = 100
_EMBEDDED = "EXISTS (SELECT 1 FROM vectors WHERE space = :space AND digest = text_digest)"


def names(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT number, name FROM topics ORDER BY number"))


def topics_of_rows(db: Database) -> dict[int, int]:
    return dict(db.execute("SELECT row, topic FROM rows JOIN paper_topics USING (paper)"))


def is_in_use(db: Database) -> bool:
    """False before the first partition, and once all of its papers have gone."""
    query = "SELECT 1 FROM paper_topics JOIN rows USING (paper)"
    return db.execute(query).fetchone() is not None


def papers_when_saved(db: Database) -> int | None:
    found = db.execute("SELECT value FROM settings WHERE name = 'papers_at_topics'").fetchone()
    return int(found[0]) if found else None


def replace(db: Database, named: Mapping[int, str], topic_of_row: Mapping[int, int]) -> None:
    """Rows that have been retired since the partition was worked out are passed over."""
    with transaction(db):
        db.execute("DELETE FROM field_values WHERE field = 'topic'")
        db.execute("DELETE FROM paper_topics")
        db.execute("DELETE FROM topics")
        db.executemany("INSERT INTO topics VALUES (?, ?)", named.items())
        _assign(db, topic_of_row)
        db.execute("REPLACE INTO settings SELECT 'papers_at_topics', count(*) FROM rows")
    join_nearest(db)


def release_if_changed(db: Database, paper: int, text_digest: bytes) -> None:
    """A paper that is getting new text leaves its topic, to join the nearest once embedded."""
    query = """DELETE FROM paper_topics
        WHERE paper = (SELECT paper FROM rows WHERE paper = ? AND text_digest != ?)"""
    db.execute(query, [paper, text_digest])


def join_nearest(db: Database) -> None:
    """Give each embedded paper that has no topic the one whose centre is nearest."""
    if is_in_use(db) and (joining := nearest_topics(db)):
        with transaction(db):
            _assign(db, joining)


def nearest_topics(db: Database) -> dict[int, int]:
    """The topic that each embedded row without one would join."""
    if (space := vectors.find_space(db)) is None:
        return {}
    query = f"""SELECT row, text_digest FROM rows
        WHERE paper NOT IN (SELECT paper FROM paper_topics) AND {_EMBEDDED}"""
    digests = dict(db.execute(query, {"space": space.number}))
    centres = _centres(db, space, names(db)) if digests else {}
    if not centres or (joining := vectors.get(db, space, list(digests.values()))) is None:
        return {}
    nearest = (joining @ np.array(list(centres.values())).T).argmax(axis=1)
    return dict(zip(digests, np.array(list(centres))[nearest].tolist(), strict=True))


def _centres(db: Database, space: vectors.Space, topics: Iterable[int]) -> dict[int, Floats]:
    # In the order of their digests the members are shuffled, the same way each time.
    query = f"""SELECT text_digest FROM (SELECT text_digest FROM paper_topics CROSS JOIN rows
        USING (paper) WHERE topic = :topic ORDER BY 1 LIMIT {_MOST_MEMBERS}) WHERE {_EMBEDDED}"""
    centres = {}
    for topic in topics:
        found = db.execute(query, {"space": space.number, "topic": topic})
        digests = [digest for (digest,) in found]
        if digests and (members := vectors.get(db, space, digests)) is not None:
            centres[topic] = normalised(members.mean(axis=0))
    return centres


def _assign(db: Database, topic_of_row: Mapping[int, int]) -> None:
    db.executemany(
        "INSERT INTO paper_topics SELECT paper, ? FROM rows WHERE row = ?",
        [(topic, row) for row, topic in topic_of_row.items()],
    )
    index_topics(db, topic_of_row)
