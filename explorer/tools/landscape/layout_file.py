"""The layout kept in a library's cache. Whatever is wrong with it, it is simply made again."""

import zlib
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from explorer.index.manifest import Manifest
from explorer.tools.landscape.labels import Label
from explorer_index.arrays import Floats, Rows

_VERSION = 1
_ENTRY = np.dtype([("key", "<i8"), ("point", "<f4", 2)])


@dataclass(frozen=True)
class Layout:
    keys: Rows  # each stands for one paper with one text
    points: Floats
    changes: int = 0  # papers that came or went since the whole was laid out
    labels: tuple[Label, ...] = ()
    labelled_for: str = ""  # the digest of the partition that the labels divide


def read_layout(library: Path, space: str) -> Layout | None:
    manifest = Manifest(library, "map")
    with suppress(OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        facts = manifest.read()
        data = (manifest.folder / Path(facts["name"]).name).read_bytes()
        if [facts["version"], facts["space"], facts["checksum"]] == [
            _VERSION,
            space,
            zlib.crc32(data),
        ]:
            entries = np.frombuffer(data, _ENTRY)
            labels = tuple(
                Label(str(text), float(x), float(y), int(level), int(size), int(topic))
                for text, x, y, level, size, topic in facts["labels"]
            )
            changes, labelled_for = int(facts["changes"]), str(facts["labelled_for"])
            return Layout(entries["key"], entries["point"], changes, labels, labelled_for)
    return None


def write_layout(library: Path, space: str, layout: Layout) -> bool:
    """False if the library is read-only. No lock is needed: a lost race only costs a new layout."""
    entries = np.empty(len(layout.keys), _ENTRY)
    entries["key"], entries["point"] = layout.keys, layout.points
    facts = {
        "version": _VERSION,
        "space": space,
        "checksum": zlib.crc32(entries.tobytes()),
        "changes": layout.changes,
        "labels": [astuple(label) for label in layout.labels],
        "labelled_for": layout.labelled_for,
    }
    manifest = Manifest(library, "map")
    with suppress(OSError):
        path = manifest.new_path(".points")
        path.write_bytes(entries.tobytes())
        manifest.switch([path.name], facts | {"name": path.name})
        return True
    return False
