import json
import subprocess
import sys

import pytest

from explorer.errors import UsageError
from explorer.export import PAPER_FORMATS, format_of
from explorer.export.rows import select_fields
from tests.export.exporting import UNTITLED, exported, hit, row


@pytest.mark.parametrize(
    ("name", "expected"),
    [("refs.BIB", "bibtex"), ("a.b.json", "json"), ("out.txt", "table"), ("list.md", "markdown")],
)
def test_the_extension_gives_the_format(name, expected):
    assert format_of(name) == expected


@pytest.mark.parametrize("name", ["papers.xlsx", "papers"])
def test_an_unknown_extension_names_the_choices(name):
    with pytest.raises(UsageError, match=r"\.bib, \.csv.*--format"):
        format_of(name)


def test_selected_fields_are_flat_and_in_the_order_asked_for():
    paper = hit(fields={"decision": "oral", "score": "the source's own"})
    selected = select_fields(paper, ["decision", "score", "id", "absent"])
    assert list(selected.items()) == [
        ("decision", "oral"),
        ("score", 2.5),
        ("id", "p1"),
        ("absent", None),
    ]


@pytest.mark.parametrize("format_name", PAPER_FORMATS)
def test_fields_limit_and_order_every_format(format_name):
    paper = row(abstract="Left out.", venue="Elsewhere", fields={"decision": "oral"})
    text = exported([paper], format_name, ["decision", "title"])
    assert text.index("oral") < text.index("Forecasting Tides")
    assert "Left out" not in text
    assert "Elsewhere" not in text


@pytest.mark.parametrize("format_name", ["bibtex", "ris", "markdown"])
def test_an_untitled_paper_is_shown_by_its_label(format_name):
    assert "TideNet: We present" in exported([row("", abstract=UNTITLED)], format_name)


@pytest.mark.parametrize("format_name", ["csv", "ris", "markdown"])
def test_the_label_stands_in_for_a_title_when_the_abstract_is_left_out(format_name):
    text = exported([row("", abstract=UNTITLED)], format_name, ["id", "title"])
    assert "TideNet: We present" in text


def test_json_lines_are_the_rows_in_ascii():
    rows = [hit(title="潮汐\u2028Zoë", fields={"source": ["refs.bib"]}), row()]
    text = exported(rows, "jsonl")
    assert text.isascii()
    assert [json.loads(line) for line in text.splitlines()] == rows


@pytest.mark.parametrize(
    ("format_name", "expected"),
    [
        ("jsonl", '{"paper": "-a|b", "rank": 1}\n'),
        ("csv", '"paper","rank"\n"\'-a|b",1\n'),
        ("markdown", "| paper | rank |\n| --- | --- |\n| -a\\|b | 1 |\n"),
    ],
)
def test_flat_rows_make_a_table(format_name, expected):
    assert exported([{"paper": "-a|b", "rank": 1}], format_name, ["paper", "rank"]) == expected


def test_a_format_is_imported_only_when_used():
    script = "import sys, explorer.export; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {f"explorer.export.{name}" for name in PAPER_FORMATS}.isdisjoint(loaded)
