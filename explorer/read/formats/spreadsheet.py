"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from explorer.errors import SourceError
from explorer.read.formats.columns import check_columns
from explorer.read.formats.document import (
    MAX_DOCUMENT_CHARACTERS,
    TOO_COMPRESSED,
    Document,
    NotPapers,
    expands_too_far,
)
from explorer.read.formats.tables import ROWS_ABOVE_HEADER, Row, find_header, names_in, read_rows
from explorer.read.record import Broken, Entry

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
MAX_SHEET_CELLS = 30_000_000
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^<>]{0,80}?\br="([A-Z]+)(\d{1,12})"')


def read(document: Document) -> Iterator[Entry]:
    """The rows of every sheet that has a title or an abstract column."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if document.stream.read(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE:
            _check_archive(document)
        document.stream.seek(0)
        with CalamineWorkbook.from_filelike(document.stream) as workbook:
            sheets = {name: workbook.get_sheet_by_name(name) for name in workbook.sheet_names}
    except (CalamineError, *_ARCHIVE_ERRORS) as error:
        raise SourceError(
            f"{document.name} cannot be read as a workbook ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from None
    tops = {name: [*islice(_rows(s), ROWS_ABOVE_HEADER)] for name, s in sheets.items() if s.height}
    if not tops:
        raise NotPapers(f"{document.name} is an empty workbook. Check that it was saved.")
    headers = {name: find_header(rows, document.columns) for name, rows in tops.items()}
    if not any(headers.values()):
        # The fullest row is the likeliest header.
        candidates = map(names_in, chain.from_iterable(tops.values()))
        check_columns(document, max(candidates, key=lambda row: sum(map(bool, row)), default=[]))
    for name, header in headers.items():
        if header:
            yield from read_rows(document, header, islice(_rows(sheets[name]), header[0], None))
        else:
            reason = f"sheet {name!r} has no title or abstract column; name one if it lists papers"
            yield Broken(reason, harmless=True)


def _rows(sheet: Any) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        # A workbook stores every number as a float.
        yield number, [int(c) if isinstance(c, float) and c.is_integer() else c for c in cells]


def _check_archive(document: Document) -> None:
    packed = document.stream.seek(0, io.SEEK_END)
    with zipfile.ZipFile(document.stream) as archive:
        if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            raise NotPapers(
                f"{document.name} is a zip archive or a Word file, not a workbook. "
                "Unpack it and add the folder, or save it as plain text."
            )
        unpacked = sum(member.file_size for member in archive.infolist())
        if expands_too_far(packed, unpacked):
            raise SourceError(
                f"{document.name}: {TOO_COMPRESSED}. If you trust it, save it as CSV."
            )
        # A sheet is held as a full grid, so one stray cell in a far corner would take all memory.
        if unpacked > MAX_DOCUMENT_CHARACTERS or any(
            _grid_size(archive.read(name)) > MAX_SHEET_CELLS for name in archive.namelist()
        ):
            raise SourceError(
                f"{document.name} is too large a workbook to load. "
                "Delete any cells far from the table, or save it as CSV."
            )


def _grid_size(sheet: bytes) -> int:
    rows = columns = 0
    for address in _CELL_ADDRESS.finditer(sheet):
        rows = max(rows, int(address[2]))
        column = sum((c - 64) * 26**place for place, c in enumerate(reversed(address[1][:5])))
        columns = max(columns, column)
    return rows * columns
