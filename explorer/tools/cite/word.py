"""Word (.docx): its paragraphs, without tables, captions, equations or deleted text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError

from explorer.errors import SourceError
from explorer.read.formats.document import TOO_COMPRESSED, expands_too_far
from explorer.tools.cite.draft import (
    MAX_FILE_BYTES,
    Draft,
    Line,
    Place,
    check_length,
    section_named,
)
from explorer.tools.cite.files import not_a_draft
from explorer.tools.cite.markdown import with_citations

_BODY = "word/document.xml"
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_NOT_PROSE = frozenset({"tbl", "drawing", "pict", "txbxContent", "del", "moveFrom", "oMath"})
_STANDS_FOR = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "oMath": "…"}
_SKIPPED_STYLE = re.compile(r"caption|^toc|author|date|sourcecode|subtitle")


def read(draft: Draft, stream: BinaryIO) -> None:
    body, *notes = _parts(stream, draft.name)
    length = 0
    paragraphs = (element for element in _prose_within(body) if _name(element) == "p")
    for number, paragraph in enumerate(paragraphs, 1):
        text = _text(paragraph)
        check_length(length := length + len(text), draft.name)
        _add(draft, paragraph, Line(with_citations(draft, text, Place(number)), Place(number)))
    draft.guess_title()
    draft.references += [_text(note) for part in notes for note in part]
    # Zotero, Mendeley and EndNote keep each cited paper's title and DOI in a field's code.
    codes = (code for part in (body, *notes) for code in part.iterfind(".//{*}instrText"))
    draft.references.append("".join(code.text or "" for code in codes).replace("\\/", "/"))


def _add(draft: Draft, paragraph: Element, line: Line) -> None:
    named = paragraph.find("{*}pPr/{*}pStyle")
    style = "" if named is None else "".join(named.attrib.values()).lower()
    if style == "title":
        draft.title = line.text
    elif style.startswith("heading") or section_named(line.text):
        draft.add_heading(line.text)
    elif "bibliography" in style:
        draft.references.append(line.text)
    elif not _SKIPPED_STYLE.search(style):
        if style == "abstract":
            draft.abstract += f" {line.text}"
        draft.add_paragraph([line])


def _parts(stream: BinaryIO, name: str) -> list[Element]:
    from defusedxml.ElementTree import fromstring

    try:
        with zipfile.ZipFile(stream) as archive:
            wanted = [_BODY, *(part for part in _NOTES if part in archive.namelist())]
            for part in map(archive.getinfo, wanted):
                if expands_too_far(part.compress_size, part.file_size):
                    raise SourceError(f"{name} was not read: {TOO_COMPRESSED}. Save it again.")
                if part.file_size > MAX_FILE_BYTES:
                    raise SourceError(f"{name} is too long. Check it a chapter at a time.")
            return [fromstring(archive.read(part)) for part in wanted]
    except KeyError:
        raise not_a_draft(name) from None
    except (zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, ValueError):
        raise SourceError(
            f"{name} is a damaged or locked Word file. Save it again, with no password."
        ) from None


def _prose_within(root: Element) -> Iterator[Element]:
    """In reading order, without recursion, and not entering what is no prose."""
    waiting = list(reversed(root))
    while waiting:
        yield (element := waiting.pop())
        if _name(element) not in _NOT_PROSE and (
            _name(element) != "p" or _name(root) != "document"
        ):
            waiting += reversed(element)


def _text(paragraph: Element) -> str:
    return "".join(
        element.text or "" if _name(element) == "t" else _STANDS_FOR.get(_name(element), "")
        for element in _prose_within(paragraph)
    )


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
