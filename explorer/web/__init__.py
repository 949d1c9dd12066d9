"""The web page, its JSON API and the map as one file: a thin face over `Library`."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"  # the front end


def read_static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")
