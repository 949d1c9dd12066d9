"""Short digests by which a paper is found again: its title, its DOI, its abstract."""

from collections.abc import Iterable
from hashlib import blake2b

from explorer.store.database import Database, column


def digest(*parts: str) -> bytes:
    return blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=16).digest()


def key(*parts: str) -> int:
    return int.from_bytes(digest(*parts)[:8], signed=True)


def url_key(url: str) -> int:
    return key("url", url.partition("://")[2].removeprefix("www.").rstrip("/") or url)


def set_keys(db: Database, paper: int, keys: Iterable[int]) -> None:
    db.execute("DELETE FROM keys WHERE paper = ?", [paper])
    db.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", [(k, paper) for k in keys])


def papers_with(db: Database, wanted: int, limit: int) -> list[int]:
    """Papers that have a key, live or not."""
    query = "SELECT paper FROM keys WHERE key = ? LIMIT ?"
    return column(db, query, wanted, limit)


def rows_with(db: Database, wanted: int, limit: int = -1) -> list[int]:
    query = "SELECT row FROM keys JOIN rows USING (paper) WHERE key = ? LIMIT ?"
    return column(db, query, wanted, limit)
