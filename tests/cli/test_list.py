"""`list` streams, from one state of the library."""

import json
import os
import tracemalloc

import pytest

from explorer import ExplorerError, Library
from tests.papers import filler

FORMATS = ["table", "json", "jsonl", "csv", "bibtex", "ris", "markdown"]


def test_no_format_holds_the_papers(library, cli):
    def peak(*options):
        tracemalloc.start()
        try:
            assert cli("list", "-o", os.devnull, *options).exit_code == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    long = "Common words. " * 300
    library.add(paper | {"abstract": long + paper["abstract"]} for paper in filler(600))
    for form in FORMATS:
        cli("list", "-n", 1, "--format", form)  # its imports are not to be counted
        for options in ([], ["--where", "n>=0", "--fields", "id,abstract"]):
            assert peak("--format", form, *options) < 600 * len(long) / 4, (form, options)


@pytest.mark.parametrize("where", ["year>=0", "year=1066"])
def test_the_json_is_that_of_papers(shelf, cli, where):
    expected = json.dumps(shelf.papers(where=where, limit=3).to_dict()) + "\n"
    assert cli("list", "--where", where, "-n", 3, "--json").stdout == expected


def test_the_last_paper_may_widen_the_table_or_bring_a_column(library, cli):
    library.add({"id": "a", "title": "Moss"}, {"id": "longer", "title": "Tides", "late": "yes"})
    assert cli("list").stdout == "a       Moss\nlonger  Tides\n"
    assert cli("list", "-n", 1).stdout == cli("list", "--where", "id=a").stdout == "a  Moss\n"
    assert cli("list", "--format", "csv").stdout.splitlines()[0].endswith(',"late"')


def test_every_pass_sees_the_library_as_it_was(shelf):
    before = shelf.papers()
    with shelf.stream_papers() as stream:
        with Library(shelf.path) as other:
            other.remove(before[0].id)
            other.add({"title": "Quinces"})
        assert list(stream) == list(stream) == before
        assert list(stream.ids()) == [paper.id for paper in before]


def test_a_callers_failure_is_not_blamed_on_the_library(shelf, tmp_path):
    with pytest.raises(FileNotFoundError), shelf.stream_papers():
        (tmp_path / "absent").read_text()
    with pytest.raises(ExplorerError, match="Did you mean year"):
        shelf.papers(where="yaer=1")


@pytest.mark.parametrize("form", FORMATS)
def test_a_closed_pipe_ends_quietly(library, spawn, form):
    library.add(paper | {"title": paper["abstract"]} for paper in filler(600))
    process = spawn("list", "--format", form)
    process.stdout.read(1)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)
