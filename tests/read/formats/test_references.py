"""The formats of reference managers and databases: BibTeX, the tagged ones and XML."""

import pytest

from explorer.errors import SourceError
from explorer.read.formats import NotPapers
from tests.read.formats.reading import entries, outline, papers

ONE_PAPER = {
    "BibTeX": """@string{r = "Ro"}\n@Article(q20, Title = "{M}oss on " # {slate},
        journal = r # "ofs",
        author = {Quill, Ona and others}, % checked\n year = 2020, doi = {10.1234/a\\_b},
        abstract = {It grows 5\\% a year.})""",
    "BibLaTeX": """@online{q20, title = {{Moss on slate}}, journaltitle = {Roofs},
        date = {2020-05},
        author = {family=Quill, given=Ona}, doi = {10.1234/a_b},
        abstract = {It grows 5% a year.}}""",
    "RIS": "Record #1\n\nTY  - JOUR\nT1  - Moss on\nslate\nA1  - Quill, Ona\nY1  - 2020/05/04/\n"
    "JF\xa0 – Roofs\nL3  - 10.1234/a_b\nAB  - It grows\nAB  - 5% a year.\n"
    "AB  - Copyright of Roofs is the property of its publisher.\nER  -\n",
    "MEDLINE": "PMID- 1\nDP  - 2020 May\nTI  - Moss on\n      slate\nLID - S1 [pii]\n"
    "LID - 10.1234/a_b [doi]\nAB  - It grows 5% a year.\n"
    "FAU - Quill, Ona\nAU  - Quill O\nJT  - Roofs\n",
    "EndNote": "%0 Journal Article\n%T Moss on slate\n%A Quill, Ona\n%D 2020\n%J Roofs\n"
    "%R 10.1234/a_b\n%X It grows 5% a year.\n",
    "Web of Science": "FN Clarivate\nVR 1.0\nPT J\nAU Quill, O\nAF Quill, Ona\n"
    "TI Moss on\n   slate\n"
    "SO Roofs\nAB It grows 5% a year.\nPY 2020\nDI 10.1234/a_b\nER\n\nEF\n",
    "RefWorks": "RT Journal Article\nA1 Quill, Ona;\nT1 Moss on slate\nJF Roofs\nYR 2020\n"
    "DO 10.1234/a_b\nAB It grows 5% a year.\n",
    "EndNote XML": """<xml><records><record><titles><title>
        <style>Moss on </style><style>slate</style>
        </title><secondary-title>Roofs</secondary-title></titles><dates><year>2020</year></dates>
        <contributors><authors><author>Quill, Ona</author></authors></contributors>
        <electronic-resource-num>10.1234/a_b</electronic-resource-num>
        <abstract>It grows\x0b5% a year.</abstract></record></records></xml>""",
}  # fmt: skip


@pytest.mark.parametrize("kind", ONE_PAPER)
def test_each_format_gives_the_same_paper(kind):
    (paper,) = papers(ONE_PAPER[kind])

    assert (paper.title, paper.abstract) == ("Moss on slate", "It grows 5% a year.")
    assert (paper.authors, paper.year) == (["Quill, Ona"], 2020)
    assert (paper.venue, paper.doi) == ("Roofs", "10.1234/a_b")


@pytest.mark.parametrize("kind", [kind for kind in ONE_PAPER if "XML" not in kind])
def test_joined_files_keep_every_paper(kind):
    assert papers(f"\ufeff{ONE_PAPER[kind]}\n" * 3) == papers(ONE_PAPER[kind]) * 3


def test_bibtex_keeps_keys_types_maths_and_group_names():
    (paper,) = papers(
        r"""@InProceedings{Quill:20, title = {{\"U}ber $\mathcal{O}(n^{2})$ --- \emph{fast}},
        author = {{Food and Drug Agency} and Pe{\~n}a, Jos\'{e}}, pages = {3--9},
        eprint = {2005.00001v2}, keywords = {moss, slate}}"""
    )

    assert paper.title == r"Über $\mathcal{O}(n^{2})$ — fast"
    assert paper.authors == ["Food and Drug Agency", "Peña, José"]
    assert paper.id == paper.fields["citation_key"] == "Quill:20"
    assert (paper.fields["entry_type"], paper.fields["pages"]) == ("inproceedings", "3-9")
    assert (paper.fields["arxiv_id"], paper.fields["keywords"]) == ("2005.00001", ["moss", "slate"])


@pytest.mark.parametrize(
    "damage",
    [
        "@misc{b, title = {Tides}",
        "@misc{b, title = {Tides} year = 2020}",
        "misc{b,\ntitle = {Tides}}",
    ],
)
def test_a_damaged_bibtex_entry_is_reported(damage):
    text = f"@misc{{a, title = {{Moss}}}}\n{damage}\n@misc{{c, title = {{Rye}}}}\n"

    assert outline(text) == ["Moss", 2, "Rye"]


def test_a_bibtex_entry_that_is_commented_out_is_no_paper():
    assert outline("% @misc{b,\n%  title = {Tides}\n% }\n@misc{a, title = {Moss}}") == ["Moss"]


def test_bibtex_with_an_empty_title_is_not_taken_for_a_table():
    (paper,) = papers("@misc{a,\n  title = {},\n  abstract = {It grows.},\n  paper_id = {7},\n}")

    assert (paper.id, paper.abstract, paper.fields["citation_key"]) == ("7", "It grows.", "a")


def test_bibtex_macros_cannot_expand_without_bound():
    doubling = "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(30))
    found = entries('@string{m0 = "moss"}\n' + doubling)

    assert "characters" in found[0].reason


def test_ris_without_its_end_lines_keeps_the_papers_and_warns():
    assert outline("TY  - JOUR\nTI  - Moss\nTY  - JOUR\nTI  - Tides\n") == ["Moss", "Tides", 3]


def test_ris_lists_go_on_over_untagged_lines():
    (paper,) = papers(
        "TY  - JOUR\nTI  - Moss\nKW  - Roofs, slate\nrain\nSP  - 3\nEP  - 9\nC7  - x\nER  -"
    )

    assert paper.fields == {
        "keywords": ["Roofs, slate", "rain"],
        "pages": "3-9",
        "entry_type": "JOUR",
        "tag_c7": "x",
    }


FEED = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Query</title>
<entry><id>http://arxiv.org/abs/2005.00001v2</id><title>Moss</title><summary>It grows.</summary>
<published>2020-05-04T10:00:00Z</published><author><name>Ona Quill</name></author>
<category term="q-bio.PE"/></entry>
</feed>"""


def test_arxiv_feed():
    (paper,) = papers(FEED)

    assert (paper.id, paper.url) == ("2005.00001", "https://arxiv.org/abs/2005.00001")
    assert (paper.authors, paper.year, paper.fields["categories"]) == (
        ["Ona Quill"],
        2020,
        ["q-bio.PE"],
    )
    assert outline(FEED.replace("Moss", "Error")) == ["Error"]
    assert outline(FEED.replace("Moss", "Error").replace("abs/2005.00001", "api/errors")) == [2]


def test_pubmed_keeps_inline_text_and_takes_no_doi_from_a_reference():
    (paper,) = papers(
        """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>
        <ArticleTitle>On <i>Bryum</i> moss</ArticleTitle><Abstract>
        <AbstractText Label="AIM">CO<sub>2</sub> uptake.</AbstractText>
        <AbstractText Label="RESULT">It grows.</AbstractText></Abstract><AuthorList><Author>
        <LastName>Quill</LastName><ForeName>Ona</ForeName></Author></AuthorList></Article>
        </MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
        <ArticleId IdType="doi">10.1234/other</ArticleId></ArticleIdList></Reference>
        </ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>"""
    )

    assert (paper.title, paper.abstract) == ("On Bryum moss", "AIM: CO2 uptake. RESULT: It grows.")
    assert (paper.authors, paper.doi, paper.fields["pmid"]) == (["Ona Quill"], None, "7")


@pytest.mark.parametrize(
    ("collection", "identifier"),
    [("2020.acl", "2020.acl-1.7"), ("P18", "P18-1007"), ("W18", "W18-0107")],
)
def test_anthology_ids(collection, identifier):
    (paper,) = papers(
        f"""<collection id="{collection}"><volume id="1"><meta><year>2020</year></meta>
        <paper id="7">
        <title><fixed-case>M</fixed-case>oss</title></paper></volume></collection>"""
    )

    assert (paper.id, paper.title, paper.year) == (identifier, "Moss", 2020)


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        (FEED[:-3], SourceError, "incomplete XML .*line 5"),
        ('<!DOCTYPE feed [<!ENTITY a "moss">]><feed>&a;</feed>', SourceError, "entities"),
        ("<feed>" + "<x>" * 100, SourceError, "levels deep"),
        ("<!DOCTYPE html><html><body>Sign in<br></body></html>", NotPapers, "web page"),
        ("<project><name>Moss</name></project>", NotPapers, "other than"),
    ],
)
def test_unreadable_xml(text, error, cause):
    with pytest.raises(error, match=cause):
        entries(text)


def test_a_huge_xml_record_is_not_held_but_a_long_file_is_read(monkeypatch):
    monkeypatch.setattr("explorer.read.formats.xml_text.MAX_RECORD_CHARACTERS", 10_000)
    entry = f"\n<entry><title>Moss</title><summary>{'moss ' * 1000}</summary></entry>"

    assert outline(f"<feed>{entry * 100}</feed>") == ["Moss"] * 100
    with pytest.raises(SourceError, match="line 3: the record has over"):
        entries(f"<feed>{entry}\n<entry><title lang='{'x' * 500_000}'/></entry></feed>")


def test_crossref_gives_the_volumes_venue_and_year_but_not_its_identity():
    first, second, _ = papers(
        """@inproceedings{a, title = {Moss}, crossref = {Roofs20}}
        @inproceedings{b, title = {Rye}, booktitle = {Bread}, year = 2021, crossref = {roofs20}}
        @proceedings{roofs20, title = {Roofs}, year = 2020, doi = {10.1234/r}, abstract = {All.},
        crossref = {absent}}"""
    )

    assert (first.venue, first.year, first.doi, first.abstract) == ("Roofs", 2020, None, "")
    assert (second.venue, second.year) == ("Bread", 2021)


def test_bibtex_identifiers_are_found_where_producers_put_them():
    preprint, page = papers(
        r"""@article{a, title={Moss}, journal={arXiv preprint arXiv:2005.00002}}
        @misc{b, title={Rye}, howpublished={\url{https://x.org/~a_b}}}"""
    )

    assert (preprint.fields["arxiv_id"], page.url) == ("2005.00002", "https://x.org/~a_b")


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("@misc{a, title = {Moss}, annote = {It grows.}}", "Annote"),
        ("TY  - JOUR\nTI  - Moss\nN1  - It grows.\nER  -\n", "N1"),
        ("TY  - JOUR\nTI  - Moss\nAB  - Other.\nN2  - It grows.\nER  -\n", "n2"),
        ("%0 Book\n%T Moss\n%Z It grows.\n", "%Z"),
        ("Title: Moss\nGist: It grows.\n", "gist"),
        ("| Title | Gist |\n|--|--|\n| Moss | It grows. |\n", "gist"),
    ],
)
def test_a_column_can_be_named_as_the_file_spells_it(text, column):
    (paper,) = papers(text, columns={"abstract": column})

    assert (paper.title, paper.abstract) == ("Moss", "It grows.")
