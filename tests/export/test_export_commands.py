import csv
import json

import pytest

from explorer import Library

PAPERS = [
    {"id": "tide", "title": "=Tides of Zoë", "abstract": "The sea rises.", "decision": "oral"},
    {"id": "leaf", "abstract": "We present LeafLens, which spots blight.", "authors": ["A and B"]},
]


@pytest.fixture(autouse=True)
def _two_papers(library, write_jsonl):
    library.add(write_jsonl(PAPERS))


def test_fields_choose_among_standard_source_and_own_fields(cli):
    lines = cli("list", "--format", "jsonl", "--fields", "decision,id,source").stdout.splitlines()
    assert [list(json.loads(line).values()) for line in lines] == [
        ["oral", "tide", ["papers.jsonl"]],
        [None, "leaf", ["papers.jsonl"]],
    ]


def test_a_search_becomes_a_file_for_excel(cli, tmp_path):
    path = tmp_path / "hits.csv"
    assert cli("search", "sea", "-o", path).stdout == ""
    assert path.read_bytes().startswith("\ufeff".encode())
    first = next(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert (first["title"], first["passage"]) == ("'=Tides of Zoë", "The sea rises.")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.bib", "out.ris"])
def test_an_export_makes_the_same_library(cli, library, tmp_path, name):
    def contents(library):
        return [(paper.title, paper.abstract, paper.authors) for paper in library.papers()]

    assert cli("list", "-o", tmp_path / name).exit_code == 0
    with Library(tmp_path / "copy") as copy:
        copy.add(tmp_path / name)
        assert contents(copy) == contents(library)


def test_pairs_export_as_a_table(cli):
    output = cli("related", "--each", "--format", "markdown", "--fields", "paper,related").stdout
    assert "| tide | leaf |" in output.splitlines()


def test_an_unknown_extension_is_wrong_usage_and_writes_nothing(cli, tmp_path):
    result = cli("list", "-o", tmp_path / "out.docx")
    assert result.exit_code == 2
    assert ".bib" in result.stderr
    assert not (tmp_path / "out.docx").exists()
