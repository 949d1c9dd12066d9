import io
import re

import pytest

from explorer.export import bibtex
from explorer.export.latex import to_latex
from tests.export.exporting import UNTITLED, exported, hit, row


def keys_of(rows):
    return re.findall(r"@\w+\{(.*),", exported(rows, "bibtex"))


def test_an_entry_has_nothing_of_the_library_or_the_query():
    fields = {"decision": "oral", "source": ["a.jsonl"], "added": "2025-01-31"}
    paper = hit(
        title="TideNet: 5% of $L_1$",
        authors=["Given Écrivain", "Tides and Winds Group"],
        venue="ICLR",
        year=2025,
        url="https://example.org/a_b%20c",
        fields=fields,
    )
    assert exported([paper], "bibtex").splitlines() == [
        "@inproceedings{ecrivain2025tidenet,",
        "  paper_id = {p1},",
        r"  title = {{TideNet}: 5\% of {$L_1$}},",
        r"  author = {Given {\'E}crivain and {Tides and Winds Group}},",
        "  year = {2025},",
        "  booktitle = {ICLR},",
        "  url = {https://example.org/a_b%20c},",
        "  decision = {oral},",
        "}",
        "",
    ]


@pytest.mark.parametrize(
    ("venue", "fields", "entry_type", "venue_field"),
    [
        ("ICLR", {"entry_type": "phdthesis"}, "phdthesis", "venue"),
        ("ICLR", {"entry_type": "artwork", "citation_key": "k"}, "artwork", "venue"),
        ("ICLR", {"entry_type": "comment", "citation_key": "k"}, "inproceedings", "booktitle"),
        ("ICLR", {"entry_type": "journalArticle"}, "article", "journal"),
        ("Tides", {"entry_type": "paper-conference"}, "inproceedings", "booktitle"),
        ("Workshop on Tides", {}, "inproceedings", "booktitle"),
        ("JAMA", {"volume": "3"}, "article", "journal"),
        ("arXiv", {}, "article", "journal"),
    ],
)
def test_the_type_is_the_sources_or_else_fits_the_venue(venue, fields, entry_type, venue_field):
    text = exported([row(venue=venue, fields=fields)], "bibtex")
    assert text.startswith(f"@{entry_type}{{")
    assert f"{venue_field} = {{{venue}}}" in text


def test_the_venue_does_not_displace_a_field_of_the_users():
    fields = {"entry_type": "inproceedings", "booktitle": "Proceedings"}
    text = exported([row(venue="Series", fields=fields)], "bibtex")
    assert "booktitle = {Proceedings}" in text
    assert "venue = {Series}" in text


@pytest.mark.parametrize(
    ("paper", "key"),
    [
        (row("On the Tides", authors=["Given van Žuk"], year=2024), "zuk2024tides"),
        (row(authors=["Family, Given"]), "familyforecasting"),
        (row(authors=["Family GH"], year=2024), "family2024forecasting"),
        (row("", abstract=UNTITLED), "tidenet"),
        (row("潮汐", authors=["作者"], year=2024), "paper2024"),
        (row(fields={"citation_key": "DBLP:conf/x/Y_24"}), "DBLP:conf/x/Y_24"),
        (row(fields={"citation_key": "not, a key"}), "forecasting"),
    ],
)
def test_keys_are_the_users_or_else_readable(paper, key):
    assert keys_of([paper]) == [key]


def test_a_made_up_key_yields_to_a_later_paper_that_owns_it():
    owner = row(fields={"citation_key": "Forecasting"})
    assert keys_of([row(), row(), owner, owner]) == [
        "forecasting-2",
        "forecasting-3",
        "Forecasting",
        "Forecasting-4",
    ]


def test_taken_keys_are_avoided():
    stream = io.StringIO()
    papers = [row(), row(fields={"citation_key": "mine"})]
    bibtex.write_papers(papers, stream, taken_keys={"FORECASTING", "mine"})
    assert re.findall(r"@misc\{(.*),", stream.getvalue()) == ["forecasting-2", "mine-2"]


@pytest.mark.parametrize(
    "formula",
    [r"$\tilde{O}(\sqrt{T})$", r"$\ell_\infty$", r"$\mathbb{R}^d$", r"$\left(\frac12\right)^n$"],
)
def test_real_maths_survives(formula):
    assert to_latex(f"A {formula} bound") == f"A {formula} bound"


@pytest.mark.parametrize("text", ["$5 or $10", "$a^b^c$", r"$\unknown$", r"$\input{x}$", "$a{$"])
def test_what_only_looks_like_maths_becomes_text(text):
    assert to_latex(text).count(r"\$") == 2
