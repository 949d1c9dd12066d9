from tests.export.exporting import exported, hit, row


def test_a_record_has_the_usual_tags_and_nothing_of_the_library_or_the_query():
    fields = {"volume": "7", "pages": "10-19", "keywords": ["sea", "moon"], "source": ["a.bib"]}
    paper = hit(authors=["One, A.", "Two, B."], venue="Tide Letters", year=2024, fields=fields)
    assert exported([paper], "ris").splitlines() == [
        "TY  - JOUR",
        "ID  - p1",
        "TI  - Forecasting Tides",
        "AU  - One, A.",
        "AU  - Two, B.",
        "PY  - 2024",
        "T2  - Tide Letters",
        "VL  - 7",
        "SP  - 10",
        "EP  - 19",
        "KW  - sea",
        "KW  - moon",
        "ER  - ",
        "",
    ]


def test_a_title_cannot_end_its_record():
    lines = exported([row("Tides\nER  - \nTY  - BOOK")], "ris").splitlines()
    assert [line[:2] for line in lines] == ["TY", "ID", "TI", "ER", ""]
