-- From format 1, in which a merge deleted papers, and noted in `origins` what each record had been.
-- Every such record gets its paper back, under its old number where it had one.

CREATE INDEX origins_by_paper ON origins (paper);
CREATE TEMP TABLE parts (record INTEGER PRIMARY KEY, origin INTEGER, head INTEGER);
INSERT INTO parts
SELECT record, CASE
    WHEN (origins.paper = records.paper OR origins.paper NOT IN (SELECT number FROM papers))
        AND record = (SELECT min(record) FROM origins AS others WHERE others.paper = origins.paper)
    THEN origins.paper
    ELSE record + (SELECT seq FROM sqlite_sequence WHERE name = 'papers')
END, records.paper
FROM origins JOIN records ON records.number = record;

CREATE TABLE new_papers (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    head INTEGER REFERENCES papers ON DELETE CASCADE,
    id TEXT NOT NULL,
    id_is_given INTEGER NOT NULL,
    made_up_id TEXT,
    added TEXT NOT NULL,
    merge_reason TEXT
);
INSERT INTO new_papers
SELECT number, number, id, id_is_given, CASE WHEN NOT id_is_given THEN id END, added, NULL
FROM papers;
UPDATE new_papers SET made_up_id = (
    SELECT id FROM origins JOIN parts USING (record)
    WHERE origins.paper = new_papers.number AND origin = parts.head AND NOT origins.id_is_given
) WHERE id_is_given AND number IN (SELECT origin FROM parts);
INSERT INTO new_papers
SELECT origin, head, id, id_is_given, CASE WHEN NOT id_is_given THEN id END, added, reason
FROM parts JOIN origins USING (record) LEFT JOIN merges USING (record)
WHERE origin != head;

CREATE TABLE new_names (
    name TEXT PRIMARY KEY,
    origin INTEGER NOT NULL,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE
);
INSERT INTO new_names
SELECT name, CASE WHEN head = paper THEN origin ELSE paper END, paper
FROM names LEFT JOIN name_origins USING (name) LEFT JOIN parts USING (record)
ORDER BY names.rowid;

CREATE TABLE new_fetched_abstracts (
    origin INTEGER NOT NULL UNIQUE,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    cleaning INTEGER NOT NULL,
    abstract TEXT NOT NULL,
    raw TEXT
);
-- The one that is shown comes first. It goes to the record that had it, or else to one with a DOI.
INSERT INTO new_fetched_abstracts
SELECT coalesce((
    SELECT origin FROM records JOIN parts ON parts.record = number JOIN origins USING (record)
    WHERE records.paper = shown.paper AND fetched_abstract = shown.abstract
), (
    SELECT origin FROM records JOIN parts ON parts.record = number
    WHERE records.paper = shown.paper AND instr(data, '"doi":')
), paper), paper, 1, abstract, NULL
FROM fetched_abstracts AS shown;
INSERT OR IGNORE INTO new_fetched_abstracts
SELECT origin, head, 1, fetched_abstract, NULL FROM parts JOIN origins USING (record)
WHERE fetched_abstract IS NOT NULL AND head IN (SELECT paper FROM fetched_abstracts);

CREATE TABLE new_records (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources,
    origin INTEGER NOT NULL UNIQUE REFERENCES papers,
    paper INTEGER REFERENCES papers,
    given_id TEXT NOT NULL,
    digest BLOB NOT NULL,
    file TEXT,
    cleaning INTEGER NOT NULL,
    data TEXT NOT NULL,
    raw TEXT
);
INSERT INTO new_records
SELECT number, source, coalesce(origin, paper), paper, given_id, digest, file, 1, data, NULL
FROM records LEFT JOIN parts ON record = number;

DROP TABLE parts;
DROP TABLE merges;
DROP TABLE origins;
DROP TABLE name_origins;
DROP TABLE papers;
DROP TABLE records;
DROP TABLE names;
DROP TABLE fetched_abstracts;
ALTER TABLE new_papers RENAME TO papers;
ALTER TABLE new_records RENAME TO records;
ALTER TABLE new_names RENAME TO names;
ALTER TABLE new_fetched_abstracts RENAME TO fetched_abstracts;
CREATE INDEX papers_by_head ON papers (head);
CREATE INDEX records_by_paper ON records (paper, source);
CREATE INDEX records_by_id ON records (source, given_id);
CREATE INDEX records_by_digest ON records (source, digest);
CREATE INDEX names_by_paper ON names (paper);
CREATE INDEX fetched_abstracts_by_paper ON fetched_abstracts (paper);

CREATE TABLE bodies (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    origin INTEGER NOT NULL,
    paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
    file TEXT,
    digest BLOB NOT NULL
);
CREATE INDEX bodies_by_paper ON bodies (paper);
CREATE TABLE passages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    body INTEGER NOT NULL REFERENCES bodies ON DELETE CASCADE,
    page INTEGER,
    section TEXT,
    text_digest BLOB NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_body ON passages (body);
CREATE TABLE shelves (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    fed_through INTEGER NOT NULL DEFAULT 0,
    name TEXT NOT NULL UNIQUE
);
CREATE TABLE marks (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE,
    origin INTEGER NOT NULL,
    paper INTEGER NOT NULL REFERENCES papers,
    kept INTEGER NOT NULL,
    was_screened INTEGER NOT NULL,
    note TEXT,
    at TEXT NOT NULL,
    UNIQUE (shelf, origin)
);
CREATE INDEX marks_by_paper ON marks (paper);
