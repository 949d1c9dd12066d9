"""CSV and TSV, with whatever separator, and with quotes as loose as people leave them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from explorer.read.formats import tables
from explorer.read.formats.columns import fields_among
from explorer.read.formats.document import TextDocument
from explorer.read.formats.tables import Row
from explorer.read.record import MAX_RECORD_CHARACTERS, TOO_LARGE, Broken, Entry

_SEPARATORS = "\t,;|"
# Exports put an apostrophe before a cell that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"'+ *[=+\-@]")
_LIST_ITEM = re.compile(r"(?:\d+[.)]|\[\d+\]|[-*•]|\w+:)(?: |$)|\w+：")
_SENTENCE_BREAK = re.compile(r"[a-z]{4}\.(?: [A-Z]|$)")
_BAD_QUOTES = 'a quote is left open; close it, and write a quote within a cell as ""'
_CUT_SHORT = "the row has too few cells, so it seems cut short; complete or delete it"
_MAX_LINES_REREAD = 50


def has_known_header(document: TextDocument) -> bool:
    return _known_layout(document) is not None


def has_regular_rows(document: TextDocument) -> bool:
    """Whether this is a table although no column is known, and so must not be read as prose."""
    return _unknown_layout(document) is not None


def read(document: TextDocument) -> Iterator[Entry]:
    layout = _known_layout(document) or _unknown_layout(document)
    assert layout, "only a recognised document is read"
    separator, header = layout
    lines = islice(enumerate(document.lines(), 1), header[0] - 1, None)
    rows = _rows(_Lines(lines), separator, len(header[1]))
    yield from tables.read_rows(document.name, header, islice(rows, 1, None), document.columns)


def _known_layout(document: TextDocument) -> tuple[str, Row] | None:
    """The separator and the header."""
    layouts = []
    for separator in _SEPARATORS:
        rows = _opening_rows(document, separator)
        header = tables.find_header([row for row in rows if len(row[1]) > 1], document.columns)
        if header and _heads_a_table(header, rows, separator):
            layouts.append((separator, header))
    return max(
        layouts,
        key=lambda layout: len(fields_among(tables.names_in(layout[1]), document.columns)),
        default=None,
    ) or _single_column(document)


def _heads_a_table(header: Row, rows: list[Row], separator: str) -> bool:
    """A wrapped line of prose may well read "title, abstract, and keywords"."""
    if header[1][0] == "" and separator == "|":  # Markdown
        return False
    if any(_SENTENCE_BREAK.search(str(cell)) for cell in header[1] if str(cell)[:1] == " "):
        return False
    below = [len(cells) == len(header[1]) for line, cells in rows if line > header[0]]
    is_spaced = any(str(cell).startswith(" ") for cell in header[1])
    if header is rows[0]:
        return not is_spaced or not below or any(below)
    return sum(below) > len(below) * (0.8 if is_spaced else 0.4)


def _single_column(document: TextDocument) -> tuple[str, Row] | None:
    rows = _opening_rows(document, "\t")
    headers = [row for row in rows if tables.find_header([row], document.columns)]
    if len(headers) != 1 or ":" in str(headers[0][1][0]) or "#" in str(headers[0][1][0]):
        return None
    # Nothing in the content tells such a table from a pasted "Abstract" and its text.
    is_named_table = document.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    opens_with_title = "title" in fields_among(tables.names_in(rows[0]), document.columns)
    return ("\t", headers[0]) if is_named_table or opens_with_title else None


def _unknown_layout(document: TextDocument) -> tuple[str, Row] | None:
    for separator in _SEPARATORS:
        rows = _opening_rows(document, separator)
        # In prose a space follows each comma, and a tab only indents or follows a number.
        regular = [
            row
            for row in rows
            if len(row[1]) > 1
            and not all(str(cell)[:1] in " " for cell in row[1][1:])
            and not _LIST_ITEM.match(str(row[1][0]))
            and (row[1][0] or separator in ",;")
        ]
        for width, count in Counter(len(cells) for _, cells in regular).most_common(1):
            if count >= max(2, len(rows) * 0.6):
                return separator, next(row for row in regular if len(row[1]) == width)
    return None


def _opening_rows(document: TextDocument, separator: str) -> list[Row]:
    _allow_long_cells()
    reader = csv.reader((line + "\n" for line in document.head.split("\n")), delimiter=separator)
    rows: list[Row] = []
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            rows.append((line, cells))
        if len(rows) > 2 * tables.ROWS_ABOVE_HEADER:
            break
        line = reader.line_num + 1
    return rows


def _allow_long_cells() -> None:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_CHARACTERS))


class _Lines:
    """Lines for the csv module, which can be read again when an open quote has swallowed them."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self._lines = lines
        self._again: deque[tuple[int, str]] = deque()
        self._reread_until = 0
        self.taken: list[tuple[int, str]] = []
        self.characters = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._again.popleft() if self._again else next(self._lines))
        text = self.taken[-1][1]
        self.characters += len(text)
        if self.characters > MAX_RECORD_CHARACTERS:
            raise csv.Error(TOO_LARGE)
        return text

    def start_row(self) -> None:
        self.taken, self.characters = [], 0

    def put_back_all_but_first(self) -> bool:
        """Declines to go over a long stretch a third time, which could take quadratic time."""
        if self.taken[0][0] <= self._reread_until and len(self.taken) > _MAX_LINES_REREAD:
            return False
        self._again.extendleft(reversed(self.taken[1:]))
        self._reread_until = max(self._reread_until, self.taken[-1][0])
        return True


def _rows(lines: _Lines, separator: str, width: int) -> Iterator[Row | Broken]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    previous_was_full = after_damage = False
    while True:
        lines.start_row()
        cells: list[str] | None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        line, text = lines.taken[0]
        if cells is None or (len(lines.taken) > 1 and len(cells) > width):
            is_retried = lines.put_back_all_but_first() and len(text) <= MAX_RECORD_CHARACTERS
            cells = _split_loosely(text.rstrip("\n"), separator, width) if is_retried else None
        if cells is None:
            yield Broken(
                TOO_LARGE if lines.characters > MAX_RECORD_CHARACTERS else _BAD_QUOTES, line
            )
            after_damage = True
            continue
        # People leave off empty cells at the end of a row, but only damage ends a file within one.
        ends_early = previous_was_full and width > 2 and not lines.taken[-1][1].endswith("\n")
        previous_was_full = len(cells) >= width
        after_damage = after_damage and not previous_was_full
        if not previous_was_full and (after_damage or ends_early) and any(cells):
            yield Broken(_CUT_SHORT, line)
        else:
            yield line, [c[1:] if c[:1] == "'" and _FORMULA_GUARD.match(c) else c for c in cells]


def _split_loosely(text: str, separator: str, width: int) -> list[str] | None:
    """One line whose quotes break the rules, if some reading gives it the header's width."""
    mark = re.escape(separator)
    # A quoted cell ends at the first quote before a separator, or else before one with no space.
    for inside, end in (
        ('(?:[^"]|"")*+', mark),
        (".{0,20000}?", mark),
        (".{0,20000}?", f"{mark}(?! )"),
    ):
        cell = re.compile(rf'{mark} *(?:"({inside})" *(?={end}|$)|([^{mark}]*))')
        found = list(islice(cell.finditer(separator + text), width + 2))
        cells = [m[2] if m[1] is None else m[1].replace('""', '"') for m in found]
        unquoted = [m[2] for m in found if m[2] and m[2][0] == '"']
        is_open = any(cell.count('"') % 2 or cell[-1] == '"' for cell in unquoted)
        if len(cells) == width and (not is_open or separator == "\t"):
            return cells
    return None
