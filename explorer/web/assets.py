"""The front end's files, which ship inside the package."""

from pathlib import Path
from typing import NamedTuple

STATIC = Path(__file__).parent / "static"
# The system's own table calls JavaScript plain text on some Windows machines.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Asset(NamedTuple):
    text: str
    media_type: str


def read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def assets() -> dict[str, Asset]:
    """Each file, by the address at which it is served."""
    found = {"/": Asset(read("index.html"), "text/html")}
    for path in STATIC.rglob("*"):
        if media_type := _MEDIA_TYPES.get(path.suffix):
            name = path.relative_to(STATIC).as_posix()
            found[f"/static/{name}"] = Asset(read(name), media_type)
    return found
