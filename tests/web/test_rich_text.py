import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.web.rich_text import rich

PIECES = [*"${}^_ x*%<&", "**", r"\frac", r"\(", r"\)", r"\href{javascript:1}", r"\style{a:b}"]


def written(nodes):
    return "".join(
        node if isinstance(node, str) else f"[{node['tag']} {written(node['children'])}]"
        for node in nodes
    )


def elements(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node
            yield from elements(node["children"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a $x^2$ b", "a [math [mrow [msup [mi x][mn 2]]]] b"),
        (r"\(\alpha\)", "[math [mrow [mi α]]]"),
        ("$5%$ more", "[math [mrow [mn 5][mi %]]] more"),
        ("**New** and *old*", "[b New] and [i old]"),
    ],
)
def test_markup(text, expected):
    assert written(rich(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "from $5 to $10",
        "$5-$10",
        "A* beats RRT* by 2*3*4",
        r"$\nonesuch{x}$",
        r"$\frac{$",
        r"$\newcommand{\a}{\a\a}\a$",
        "$" + "{" * 499 + "$",
        "$" + "x" * 501 + "$",
    ],
)
def test_what_is_no_formula_stays_as_written(text):
    assert written(rich(text)) == text


def test_a_mark_stops_at_a_formula():
    assert (
        written(rich("the $k$-means", [(0, 13)])) == "[mark the ][math [mrow [mi k]]][mark -means]"
    )


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_formula_brings_a_link_or_a_style(tex):
    for element in elements(rich(f"${tex}$")):
        assert element["tag"] in ("b", "i") or element["tag"].startswith("m")
        assert not element.get("attributes", {}).keys() & {"href", "style", "src", "id"}
