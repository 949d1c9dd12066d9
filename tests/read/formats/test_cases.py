"""Faults that other tools shipped, each with its right result."""

import pytest


@pytest.mark.parametrize(
    ("name", "title", "abstract"),
    [
        ("01_endnote_tagged.ris", "β-glucan in cellar rye", "We track β-glucan in stored rye."),
        ("01_medline.txt", "Sleep in lighthouse keepers.", "Keepers slept in two short spells."),
        ("07_beyond_cp1252.jsonl", "Efficient λ-search for 潮汐 data", "Error stays ≤ 2 cm."),
    ],
)
def test_content_tells_the_format_and_the_encoding(library, cases, name, title, abstract):
    library.add(cases / name)

    assert [(paper.title, paper.abstract) for paper in library.papers()] == [(title, abstract)]


@pytest.mark.parametrize("name", ["03_biblatex_types.bib", "04_no_key.bib"])
def test_no_bibtex_entry_vanishes(library, cases, name):
    library.add(cases / name)

    assert [paper.year for paper in library.papers()] == [2020, 2021, 2022]


def test_blank_and_numeric_cells(library, cases):
    library.add(cases / "06_blank_cells.csv")

    assert [(paper.title, paper.abstract) for paper in library.papers()] == [
        ("Moss growth on slate roofs", ""),
        ("1984", "A study of one novel and its readers."),
        ("NA", "Sodium uptake in marsh grass."),
    ]


def test_filler_is_no_abstract_and_empty_records_are_reported(library, cases):
    report = library.add(cases / "09_textless.jsonl")

    assert [bool(paper.abstract) for paper in library.papers()] == [True, False, False]
    assert [skipped.line for skipped in report.skipped] == [2, 3, 4, 5]
