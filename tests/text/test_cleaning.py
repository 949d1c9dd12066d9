import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.read.clean import UnusableRecord, to_paper
from explorer.text.author_lists import split_authors
from explorer.text.cleaning import clean_abstract


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        (
            r"Erd\H{o}s, G{\"o}del, Garc\'{\i}a, \v Cech, Stra\ss e",
            "Erdős, Gödel, García, Čech, Straße",
        ),
        (r"\textbf{A \emph{b}} {\em c} $\textbf{D}$e, 5\% \& up", "A b c De, 5% & up"),
        (r"See \href{https://x.org}{the code}.", "See the code (https://x.org)."),
        ("<jats:title>Abstract</jats:title><jats:p>CO<jats:sub>2</jats:sub>.</jats:p>", "CO2."),
        ("One.<br/>Two &amp;lt;i&amp;gt;is&lt;/i&gt; &#945;.", "One. Two is α."),
        ("Eﬃcient\u00ad \ud800moss\x00\n on\u00a0Zoe\u0308", "Efficient moss on Zoë"),
        ("The cafÃ©â€™s roof", "The café’s roof"),
        ("Abstract: It grows. © 2020 Roof Press. All rights reserved.", "It grows."),
        ("It grows. Copyright (C) 2020 Roof Press, Ltd.", "It grows."),
        ("It grows. (PsycINFO Database Record (c) 2020 APA)", "It grows."),
        ("arXiv:2005.00001v1 Announce Type: new Abstract: It grows.", "It grows."),
        ("[No abstract available]", ""),
        ("N/A", ""),
    ],
)
def test_markup_damage_and_boilerplate_go(written, clean):
    assert clean_abstract(written) == clean


@pytest.mark.parametrize(
    "text",
    [
        r"In $\mathcal{O}(\bar{n}^2)$ or \(\text{a}\_b\), unlike \cite{x} and {1, 2}.",
        "For p < 0.05, x<y and z>0, or a<b>c, 5% of <think> tokens cost $3 at ~5 mm.",
        "R&D at AT&T; see x.org/?a=1&copy=2; 10² µm ≤ ½.",
        "Abstract reasoning is hard. Copyright law is harder. We (a) ask and (c) 2000 answer.",
        "The Roofer© tool found moss. It grows.",
        "No abstract model explains moss.",
    ],
)
def test_meaning_survives(text):
    assert clean_abstract(text) == text


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020",
        "(c) 2020 Roof B.V. All rights reserved.",
        "Crown Copyright © 2020 Published by Roof Ltd.",
        "© 2020 The Author(s). Roofs published by Slate, Inc. on behalf of the Moss Society.",
        "© 2020 Quill et al. This work is distributed under the Open Roof License "
        "(https://x.org/by/4.0), which permits any use.",
        "© 2020 Slate, Inc. J Roof Res 12: 34-56, 2020.",
        "All rights reserved. For permissions, please email: desk@x.org.",
        "[ABSTRACT FROM AUTHOR] Copyright of Roofs is the property of Slate, Inc. and may not be "
        "copied by anyone. Users may print this article.",
    ],
)
def test_a_notice_goes_only_where_nothing_follows_it(notice):
    followed = f"It grows. {notice} We ask why."

    assert (
        clean_abstract(f"It (a) grows and (b) spreads. {notice}") == "It (a) grows and (b) spreads."
    )
    assert clean_abstract(notice) == ""
    assert clean_abstract("It grows." + f" {notice.rstrip('.')}." * 999) == "It grows."
    assert clean_abstract(followed) == followed
    assert clean_abstract(f"{followed} {notice}") == followed


@pytest.mark.parametrize(
    "text",
    [
        'Publishers print "All rights reserved" on every page. We ask why.',
        'Every page says "All rights reserved".',
        'The stamp reads "Mine. All rights reserved."',
        "Marks differ. © signs are the oldest.",
        "Pages bear a line, e.g. © 2020 Roof Press.",
        "Pages bear a line (Roofs. © 2020 Roof Press).",
        "We count the sign (a circled c) ©.",
        "Laws differ. Copyright 1976 permits any use of the original work.",
        "Copyright of a thesis is the property of its author, we argue.",
        "We read one journal. Published by Elsevier, it lists roofs.",
        "We read one field. PsycINFO Database Records often lack it.",
        "All rights reserved by states are listed.",
        "We asked (a) 90 Danes. (b) 80 Finns. (c) 2000 Swedes.",
        "LAWS DIFFER. COPYRIGHT 1976 WAS THE FIRST.",
        "It grows. © 2020 Roof Ltd. Trial Registration: NCT01.",
        "It grows. © 2020 Roof Press. Moss, Slate, Wales.",
        "It grows. © 2020 Roof Press. 苔藓生长很快。",
        "© 2020 Roof Press. Moss grows.",
        "© 2020 Roof Press. This article is about copyright.",
        "Abstract–concrete pairs are recalled best.",
        "Abstract- and concrete-word lists differ.",
        "ABSTRACT INTERPRETATION FINDS FAULTS.",
        "ABSTRACT is a tool for roofs.",
        "Pages nest <div> and <span>, end with </div> and lack a <title>.",
        "The mean momentum <p> grows, as does use of the <br> tag.",
        r"Writers prefer \emph to \textit, and forget \url.",
    ],
)
def test_prose_that_resembles_boilerplate_keeps_every_word(text):
    assert clean_abstract(text) == text


PIECES = [
    *"\\{}$<>/&;' \ne\u0301\u200bÃ©",
    "amp;",
    "lt;",
    "<i>",
    "</i>",
    r"\emph",
    "Abstract: ",
    ". © 2020",
    " All rights reserved",
    " <div> ",
    "<p>",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_cleaning_twice_changes_nothing_more(text):
    assert clean_abstract(clean_abstract(text)) == clean_abstract(text)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Quill, Ona", ["Quill, Ona"]),
        ("van der Moor, Isa Lee", ["van der Moor, Isa Lee"]),
        ("Ona Quill, Isa Moor", ["Ona Quill", "Isa Moor"]),
        ("Ona Quill, Jr., Isa Moor, and Bo Li", ["Ona Quill, Jr.", "Isa Moor", "Bo Li"]),
        ("Quill, O., Moor, I. L. & Li, B.", ["Quill, O.", "Moor, I. L.", "Li, B."]),
        ("Quill O, Moor IL, et al.", ["Quill O", "Moor IL"]),
        ("Quill O., Moor I.", ["Quill O.", "Moor I."]),
        ("Quill, Ona; Food and Drug Agency", ["Quill, Ona", "Food and Drug Agency"]),
        ("王苔,李潮", ["王苔", "李潮"]),
    ],
)
def test_author_lines(line, names):
    assert split_authors(line) == names


def test_field_names_and_types_are_settled():
    given = {"title": 1984.0, "id": 7, "Cited by": 3, "citationCount": 2**70, "被引": True}
    given |= {"source": "Scopus", "a": {"b": [{"c": 1}, {"c": None}, {"c": [2]}]}, "Notes": "x"}
    paper = to_paper(given | {"notes": "y", "empty": [""], "score": float("nan")})

    assert (paper.title, paper.id) == ("1984", "7")
    assert paper.fields == {
        "cited_by": 3,
        "citation_count": str(2**70),
        "被引": True,
        "original_source": "Scopus",
        "a_b_c": [1, 2],
        "notes": "x",
        "notes_2": "y",
    }


def test_what_a_standard_field_cannot_hold_is_kept():
    paper = to_paper({"title": "Moss", "year": "in press", "doi": "pending", "url": ["a", "b"]})

    assert (paper.year, paper.doi, paper.url) == (None, None, "a")
    assert paper.fields == {
        "original_year": "in press",
        "original_doi": "pending",
        "other_urls": ["b"],
    }


def nested(depth):
    return [nested(depth - 1)] if depth else "x"


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"title": " ", "abstract": "No abstract available."}, "neither a title nor an abstract"),
        ({"title": "Moss", "notes": ["x" * 1000] * 2001}, "characters"),
        ({"title": "Moss", "notes": nested(70)}, "levels deep"),
    ],
)
def test_unusable_records(values, reason):
    with pytest.raises(UnusableRecord, match=reason):
        to_paper(values)
