import csv
import io

import pytest

from explorer.paper import STANDARD_FIELDS
from tests.export.exporting import exported, hit, row


def table(rows, fields=None):
    return list(csv.DictReader(io.StringIO(exported(rows, "csv", fields), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", "\r=1", " =1", "'=1"])
def test_no_cell_runs_as_a_formula(text):
    [cells] = table([row(text, id=text, aliases=[text, "b"], fields={text: text})])
    assert cells["title"] == cells["id"] == cells[f"'{text}"] == f"'{text}"
    assert cells["aliases"] == f"'{text}; b"


def test_numbers_and_ordinary_apostrophes_are_left_alone():
    [cells] = table([hit(title="'Tis the Tide")])
    assert (cells["title"], cells["similarity"]) == ("'Tis the Tide", "-0.25")


def test_the_columns_are_those_of_all_rows():
    first, last = table([row(), row(authors=["Given Family", "Other"], fields={"open": True})])
    assert (first["open"], first["year"]) == ("", "")
    assert (last["open"], last["authors"]) == ("true", "Given Family; Other")


def test_a_hit_does_not_hide_a_field_of_the_same_name():
    [cells] = table([hit(fields={"score": 8})])
    assert (cells["score"], cells["original_score"]) == ("2.5", "8")


def test_source_and_added_come_only_on_request():
    paper = row(fields={"source": ["a.bib", "b.ris"], "added": "2025-01-31"})
    assert tuple(table([paper])[0]) == STANDARD_FIELDS
    assert table([paper], ["source"]) == [{"source": "a.bib; b.ris"}]


def test_no_papers_still_give_a_header():
    assert exported([], "csv").startswith('"id","title","abstract"')
