"""The stored format, and the steps that bring an older one up to it."""

import sqlite3

# Step n turns format n into n + 1. A released step never changes: add another.
MIGRATIONS = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

    -- What the sources said, and what the user decided.
    CREATE TABLE sources (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        location TEXT NOT NULL,
        name TEXT NOT NULL UNIQUE,
        extent TEXT NOT NULL,
        options TEXT NOT NULL,
        UNIQUE (kind, location)
    );
    CREATE TABLE papers (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL,
        id_is_given INTEGER NOT NULL,
        added TEXT NOT NULL
    );
    CREATE TABLE records (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        source INTEGER NOT NULL REFERENCES sources,
        paper INTEGER NOT NULL REFERENCES papers,
        given_id TEXT NOT NULL,
        digest BLOB NOT NULL,  -- of the record as read, before cleaning
        data TEXT NOT NULL,
        file TEXT  -- where the source is a folder
    );
    CREATE INDEX records_by_paper ON records (paper, source);
    CREATE INDEX records_by_id ON records (source, given_id);
    CREATE TABLE names (  -- every id and alias
        name TEXT PRIMARY KEY,
        paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE
    );
    CREATE INDEX names_by_paper ON names (paper);
    CREATE TABLE merges (  -- a record that joined a paper, and the name that it brought
        record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
        name TEXT NOT NULL,
        reason TEXT NOT NULL
    );
    CREATE TABLE removals (paper INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE);
    CREATE TABLE fetched_abstracts (
        paper INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE,
        abstract TEXT NOT NULL
    );
    CREATE TABLE topics (number INTEGER PRIMARY KEY, name TEXT NOT NULL);  -- the saved partition
    CREATE TABLE paper_topics (
        paper INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE,
        topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE
    );
    CREATE INDEX paper_topics_by_topic ON paper_topics (topic);

    -- What it takes to undo a merge, and to remember that it was undone.
    CREATE TABLE origins (  -- the paper that a merged record was, or would have been, by itself
        record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
        paper INTEGER,  -- the number that it had, if any
        id TEXT NOT NULL,
        id_is_given INTEGER NOT NULL,
        added TEXT NOT NULL,
        fetched_abstract TEXT
    );
    CREATE TABLE name_origins (  -- the record that brought a name to a merged paper
        name TEXT PRIMARY KEY REFERENCES names ON DELETE CASCADE,
        record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE
    );
    CREATE INDEX name_origins_by_record ON name_origins (record);
    CREATE TABLE splits (  -- papers that hold records of one split stay apart
        record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
        split INTEGER NOT NULL,
        PRIMARY KEY (record, split)
    ) WITHOUT ROWID;

    -- Derived from the above, in the same transaction.
    CREATE TABLE keys (
        key INTEGER NOT NULL,
        paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
        PRIMARY KEY (key, paper)
    ) WITHOUT ROWID;
    CREATE INDEX keys_by_paper ON keys (paper);
    CREATE TABLE rows (  -- a live paper's place in the indexes; new text gets a new row
        row INTEGER PRIMARY KEY AUTOINCREMENT,
        paper INTEGER NOT NULL UNIQUE REFERENCES papers,
        text_digest BLOB NOT NULL,
        authors_digest BLOB NOT NULL
    );
    CREATE TABLE field_values (
        row INTEGER NOT NULL REFERENCES rows ON DELETE CASCADE,
        field TEXT NOT NULL,
        folded TEXT NOT NULL,
        number REAL,
        PRIMARY KEY (row, field, folded)
    ) WITHOUT ROWID;
    CREATE INDEX field_values_by_value ON field_values (field, folded, number);

    -- The history by which an index tells how far behind it is.
    CREATE TABLE revisions (
        number INTEGER PRIMARY KEY,
        token TEXT NOT NULL UNIQUE,  -- random, since two copies of a library count alike
        last_row INTEGER NOT NULL,
        papers INTEGER NOT NULL
    );
    INSERT INTO revisions VALUES (0, lower(hex(randomblob(8))), 0, 0);
    CREATE TABLE retired_rows (
        revision INTEGER NOT NULL,
        row INTEGER NOT NULL,
        PRIMARY KEY (revision, row)
    ) WITHOUT ROWID;

    -- One space answers; a second exists while a rebuild fills it.
    CREATE TABLE spaces (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        token TEXT NOT NULL DEFAULT (lower(hex(randomblob(8)))),
        recipe TEXT NOT NULL,
        active INTEGER NOT NULL UNIQUE
    );
    CREATE TABLE vectors (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        space INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
        digest BLOB NOT NULL,
        vector BLOB NOT NULL,  -- little-endian float16
        UNIQUE (space, digest)
    );
    """,
)
FORMAT = len(MIGRATIONS)
# These only save a writer's time, so they are no part of the format.
_WRITERS_INDEXES = "CREATE INDEX IF NOT EXISTS records_by_digest ON records (source, digest);"


def stored_format(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(db: sqlite3.Connection) -> None:
    """Bring the store up to today's format, one whole step at a time."""
    for version in range(stored_format(db), FORMAT):
        db.executescript(
            f"BEGIN IMMEDIATE; {MIGRATIONS[version]} PRAGMA user_version = {version + 1}; COMMIT;"
        )
    db.executescript(_WRITERS_INDEXES)
