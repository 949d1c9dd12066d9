import datetime
import io
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from explorer.errors import SourceError
from explorer.read.formats import NotPapers
from tests.read.formats.reading import entries, outline, papers, texts

TWO = [("Moss", "It grows."), ("Tides", "They turn.")]


@pytest.mark.parametrize(
    "text",
    [
        "title,abstract\nMoss,It grows.\nTides,They turn.",
        'TITLE, Abstract Note\r\nMoss, "It grows."\r\n,\r\n\r\nTides, They turn.\r\n',
        "sep=;\nTitle;Abstract\nMoss;It grows.\nTides;They turn.\n",
        "Title,My search\n\nYear,Title,Abstract\n2020,Moss,It grows.\n2021,Tides,They turn.\n",
        "标题\t摘要\nMoss\tIt grows.\nTides\tThey turn.\n",
        "Name|Abstract\nMoss|It grows.\nTides|They turn.\n",
        "title,abstract\nMoss,It grows.\n\ufefftitle,abstract\nTides,They turn.\n",
        '```csv\ntitle,abstract\nMoss,"It\ngrows."\nTides,They turn.,,\n```\n',
    ],
)
def test_layouts(text):
    assert texts(text) == TWO


@pytest.mark.parametrize(
    ("row", "title"),
    [
        ('"Smart" roofs,They drain.', '"Smart" roofs'),
        ('"On "smart" roofs, again",They drain.', 'On "smart" roofs, again'),
        ('"On "smart" roofs",They drain.', 'On "smart" roofs'),
        ('A 5" gutter,They drain.', 'A 5" gutter'),
        ("'=SUM(A1),They drain.", "=SUM(A1)"),
        ("'Tis moss,They drain.", "'Tis moss"),
    ],
)
def test_loose_quotes_and_apostrophes(row, title):
    assert texts(f"title,abstract\n{row}\nMoss,It grows.\n") == [(title, "They drain."), TWO[0]]


def test_an_open_quote_costs_only_its_own_row():
    text = 'title,abstract\nMoss,"It grows.\nTides,They turn.\nRye,"It stales."\n'

    assert outline(text) == [2, "Tides", "Rye"]


def test_a_row_with_too_many_cells_is_reported():
    assert outline("title,year\nMoss, slate and rain,2020\nTides,2021\n") == [2, "Tides"]


def test_a_file_that_ends_within_a_row_is_reported():
    assert outline("title,abstract,year\nMoss,It grows.,2020\nTides,They tu") == ["Moss", 3]


def test_a_single_column():
    assert texts("Title\nMoss, slate and rain\nTides\n") == [
        ("Moss, slate and rain", ""),
        ("Tides", ""),
    ]


@pytest.mark.parametrize("separator", ",;\t")
def test_unknown_columns_are_listed_and_can_be_named(separator):
    text = "Heading,Gist\nMoss,It grows.\nTides,They turn.\n".replace(",", separator)

    with pytest.raises(SourceError, match=r"refs.csv .* Heading, Gist\. .*--column"):
        entries(text, "refs.csv")
    assert texts(text, columns={"title": "heading", "abstract": "Gist"}) == TWO


def test_a_named_column_wins_and_must_exist():
    text = "Title,Abstract,Gist\nMoss,Long.,It grows.\n"
    (paper,) = papers(text, columns={"abstract": "Gist"})

    assert (paper.abstract, paper.fields) == ("It grows.", {"original_abstract": "Long."})
    with pytest.raises(SourceError, match="no column 'Gits'"):
        entries(text, columns={"abstract": "Gits"})


def test_repeated_and_unnamed_columns_keep_their_values():
    (paper,) = papers("title,note,note,\nMoss,a,b,c\n")

    assert paper.fields == {"note": "a", "note_2": "b", "column_4": "c"}


def test_web_of_science_columns():
    (paper,) = papers(
        "PT\tAU\tTI\tID\tPY\tBP\tEP\tUT\nJ\tQuill, O\tMoss\tROOFS\t2020\t3\t9\tWOS:1\n"
    )

    assert (paper.id, paper.title, paper.authors, paper.year) == (
        "WOS:1",
        "Moss",
        ["Quill, O"],
        2020,
    )
    assert paper.fields == {"pt": "J", "keywords_plus": "ROOFS", "pages": "3-9"}


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def test_every_sheet_of_a_workbook_is_read_or_reported():
    book = workbook(
        about=[["Exported for the review"]],
        first=[[], ["Search 1"], [None, "Title", "Date"], [None, 1984, datetime.date(2020, 5, 4)]],
        second=[["ID", "Title"], [7, "Moss"]],
    )
    about, novel, _ = entries(saved(book))
    first, second = papers(saved(book))

    assert about.harmless
    assert novel.line == 4
    assert (first.title, first.year, first.fields) == ("1984", 2020, {"date": "2020-05-04"})
    assert (second.id, second.title) == ("7", "Moss")


def test_a_workbook_with_a_cell_in_the_far_corner_is_refused():
    book = workbook(papers=[["Title"], ["Moss"]])
    book["papers"]["XFD1000000"] = "x"

    with pytest.raises(SourceError, match="too large"):
        entries(saved(book))


def zipped(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


def test_other_zip_files_are_refused():
    with pytest.raises(NotPapers, match="Unpack"):
        entries(zipped("word/document.xml", "<a/>"))
    with pytest.raises(SourceError, match="times its size"):
        entries(zipped("xl/workbook.xml", " " * 11_000_000))


def test_parquet():
    row = {
        "Title": "Moss",
        "authors": [{"name": "Ona Quill"}],
        "year": 2020.0,
        "score": float("nan"),
    }
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row] * 300), stream)
    found = papers(stream.getvalue())

    assert len(found) == 300
    assert (found[-1].authors, found[-1].year, found[-1].fields) == (["Ona Quill"], 2020, {})
    with pytest.raises(SourceError, match="incomplete Parquet"):
        entries(stream.getvalue()[:-20])


@pytest.mark.parametrize(
    "header",
    [
        "论文标题（英文）,英文摘要,发表年度",
        "标题 Title,Abstract/摘要,年份 Year",
        "Title of the paper,Abstract (English),Published Year",
        "title_en,Full abstract,year",
        "dc.title,dc.description.abstract,dc.date.issued",
    ],
)
def test_qualified_and_bilingual_column_names(header):
    (paper,) = papers(f"{header}\nMoss,It grows.,2020\n")

    assert (paper.title, paper.abstract, paper.year) == ("Moss", "It grows.", 2020)


def test_a_plain_name_beats_a_qualified_one():
    assert texts("Title (short),Title,Abstract\nM,Moss,It grows.\n") == TWO[:1]


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("authors", """['Ona Quill', ""Isa O'Moor""]""", ["Ona Quill", "Isa O'Moor"]),
        ("authors", "Moor, I. and De La Rue, Ona May", ["Moor, I.", "De La Rue, Ona May"]),
        ("authors", "O Quill, I Moor, ...", ["O Quill", "I Moor"]),
        ("keywords", "['moss', 'slate, wet']", ["moss", "slate, wet"]),
        ("url", "https://x.org/1;  https://x.org/2", "https://x.org/1"),
    ],
)
def test_lists_within_a_cell(column, cell, expected):
    (paper,) = papers(f'title,{column}\nMoss,"{cell}"\n')

    assert (paper.to_dict() | paper.fields)[column] == expected


def test_a_workbook_with_no_known_column_lists_its_likeliest_header():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["My list"], ["Heading", "Gist"], *TWO):
        workbook.active.append(row)
    workbook.save(stream)

    with pytest.raises(NotPapers, match="columns are: Heading, Gist"):
        entries(stream.getvalue())


def test_an_opendocument_sheet():
    cells = (
        "<table:table-cell office:value-type='string'><text:p>{}</text:p></table:table-cell>" * 2
    )
    rows = [
        f"<table:table-row>{cells.format(*r)}</table:table-row>" for r in [("标题", "摘要"), *TWO]
    ]
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f"<table:table table:name='a'>{''.join(rows)}</table:table>"
        )

    assert texts(stream.getvalue()) == TWO
