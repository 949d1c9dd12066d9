"""The map as one HTML file, which needs no server and no network."""

import base64
import hashlib
import json
import posixpath
import re
from collections.abc import Sequence
from string import Template
from typing import TextIO

from explorer.export.rows import select_fields, text_of
from explorer.export.showing import link_of
from explorer.paper import Paper
from explorer.tools.landscape.map import Map
from explorer.web.assets import read
from explorer.web.cards import names_of
from explorer.web.map_data import map_data

_STYLES = ("base.css", "map/map.css", "file/file.css")
_USUAL_FIELDS = ("title", "authors", "url")
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def write_map_file(
    paper_map: Map, papers: Sequence[Paper], fields: Sequence[str] | None, stream: TextIO
) -> None:
    """Of each paper the file holds its title and the `fields`: by default, authors and link."""
    fields = fields or _USUAL_FIELDS
    data = map_data(paper_map, papers)
    by_id = {paper.id: paper for paper in papers}
    shown = [by_id[name] for name in data.pop("ids")]
    extra = [name for name in fields if name not in _USUAL_FIELDS]
    data["authors"] = [names_of(paper) if "authors" in fields else "" for paper in shown]
    data["links"] = [link_of(paper) if "url" in fields else None for paper in shown]
    rows = [select_fields(paper.to_dict(), extra) for paper in shown] if extra else []
    data["fields"] = [[name, [text_of(row[name]) for row in rows]] for name in extra]

    style, script = "".join(map(read, _STYLES)), _inlined("file/main.js", set())
    stream.write(
        Template(read("file/map.html")).substitute(
            style=style,
            style_hash=_hash(style),
            script=script,
            script_hash=_hash(script),
            # With no "<" in it, no title can end the element that holds the data.
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        )
    )


def _inlined(name: str, seen: set[str]) -> str:
    """A module after those that it imports. They share a scope, so their names must differ."""
    if name in seen:
        return ""
    seen.add(name)
    source, folder = read(name), posixpath.dirname(name)
    imported = (posixpath.normpath(posixpath.join(folder, p)) for p in _IMPORT.findall(source))
    own = _EXPORT.sub("", _IMPORT.sub("", source))
    return "".join(_inlined(module, seen) for module in imported) + own


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
