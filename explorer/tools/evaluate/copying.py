"""Copies some papers into an empty store, with their vectors and all that a search reads."""

from collections.abc import Sequence

from explorer.search.batches import in_batches
from explorer.store.database import Database
from explorer.store.papers import IN_LIST, as_list
from explorer_index.progress import OnProgress

_BATCH = 5000
_WHOLE_TABLES = ("settings WHERE name = 'model'", "sources", "spaces WHERE active")
_OF_PAPERS = f"IN (SELECT paper FROM rows WHERE row {IN_LIST})"
_TABLES_BY_ROW = (
    f"papers WHERE number {_OF_PAPERS}",
    f"records WHERE paper {_OF_PAPERS}",
    f"names WHERE paper {_OF_PAPERS}",
    f"fetched_abstracts WHERE paper {_OF_PAPERS}",
    f"keys WHERE paper {_OF_PAPERS}",
    f"rows WHERE row {IN_LIST}",
    f"field_values WHERE row {IN_LIST} AND field != 'topic'",
    f"""vectors WHERE space = (SELECT number FROM spaces WHERE active)
        AND digest IN (SELECT text_digest FROM rows WHERE row {IN_LIST})""",
)


def copy_rows(db: Database, rows: Sequence[int], target: Database, progress: OnProgress) -> None:
    for selection in _WHOLE_TABLES:
        _copy(db, selection, [], target)
    for batch in in_batches(sorted(rows), _BATCH, "Copying papers", progress):
        for selection in _TABLES_BY_ROW:
            _copy(db, selection, [as_list(batch)], target)


def _copy(db: Database, selection: str, given: list[str], target: Database) -> None:
    found = db.execute(f"SELECT * FROM {selection}", given)
    table, places = selection.split()[0], ",".join("?" * len(found.description))
    # Papers with one text share a vector.
    target.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", found)
