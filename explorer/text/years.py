"""The year of a date, however it is written."""

import re

_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
# A spreadsheet's number format may give "2,020" or "2 020.00".
_GROUPED = re.compile(r"([12])[,.' \xa0\u202f](\d{3})(?:[.,]0+)?")


def year_in(date: object) -> int | None:
    """The first year in a number or a text: 2020, "2020 Feb", "4/5/2020", "20200405"."""
    text = str(date).strip()
    if text.isascii() and text.isdigit() and len(text) == 4:
        return int(text) if 1000 <= int(text) < 2200 else None
    if grouped := _GROUPED.fullmatch(text):
        text = grouped[1] + grouped[2]
    match = _YEAR.search(text)
    return int(match[1]) if match else None
