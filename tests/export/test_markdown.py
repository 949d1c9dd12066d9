import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.export.exporting import exported, hit, row

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PARSER.validateLink = lambda address: True  # as lax as any viewer, so that only we refuse a link
MARKUP = st.lists(
    st.sampled_from([*"\\`*_[]()<>|~$#!&-\n a", "<b>", "&amp;", "](https://example.org)", "1."]),
    max_size=12,
).map(lambda pieces: "".join(pieces).strip() or "a")


def inline_tokens(text):
    return [token.children for token in PARSER.parse(text) if token.type == "inline"]


def visible(tokens):
    return "".join(token.content for token in tokens if token.type == "text")


def links(text):
    tokens = [token for line in inline_tokens(text) for token in line]
    return [token.attrs["href"] for token in tokens if token.type == "link_open"]


def test_a_hit_is_a_list_item():
    paper = hit(authors=["A. One", "B. Two"], venue="ICLR", year=2025, url="https://example.org/a")
    assert exported([paper], "markdown") == (
        "- **[Forecasting Tides](https://example.org/a)** · A. One, B. Two · ICLR 2025\n"
        "  > “Tides rise.”\n"
    )


@settings(derandomize=True, database=None, deadline=None)
@given(MARKUP, st.sampled_from([None, "https://example.org/a"]))
def test_no_text_breaks_out_of_a_list(text, url):
    paper = row(text, venue=text, url=url) | {"passage": text}
    output = exported([paper], "markdown")
    line = " ".join(text.split())
    assert list(map(visible, inline_tokens(output))) == [f"{line} · {line}", f"“{line}”"]
    assert links(output) == ([url] if url else [])


@settings(derandomize=True, database=None, deadline=None)
@given(MARKUP)
def test_no_text_breaks_out_of_a_table(text):
    cells = inline_tokens(exported([row(text)], "markdown", ["title", "id"]))
    assert list(map(visible, cells)) == ["title", "id", " ".join(text.split()), "p1"]


@pytest.mark.parametrize("fields", [None, ["url"]])
@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("javascript:void(0)", []),
        ("file:///papers/a.pdf", []),
        ("https://example.org/a) [b](c|d", ["https://example.org/a%29%20%5Bb%5D%28c%7Cd"]),
    ],
)
def test_only_web_addresses_become_links(url, expected, fields):
    assert links(exported([row(url=url)], "markdown", fields)) == expected


def test_a_doi_gives_a_link_where_there_is_no_other():
    assert links(exported([row(doi="10.1000/a#1")], "markdown")) == [
        "https://doi.org/10.1000/a%231"
    ]
