"""Single named values: a user's choices, and bookmarks that save work."""

from typing import Any

from explorer.store.database import Database


def get(db: Database, name: str) -> Any:
    """None if it was never set. A number comes back as text."""
    found = db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    return found and found[0]


def put(db: Database, name: str, value: int | str | bytes) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", [name, value])
