"""Rows to export, and the text that they become."""

import io

from explorer.export import write_rows
from explorer.paper import Paper

UNTITLED = "We present TideNet, a network that forecasts coastal floods from tide gauges and wind."


def row(title="Forecasting Tides", **values):
    return Paper(**{"id": "p1", "title": title, **values}).to_dict()


def hit(**values):
    ranking = {"score": 2.5, "similarity": -0.25, "close": True, "passage": "Tides rise."}
    return row(**values) | ranking


def exported(rows, format_name, fields=None):
    stream = io.StringIO()
    write_rows(list(rows), format_name, stream, fields)
    return stream.getvalue()
