import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import ExplorerError
from tests.tools.cite.shelf import BEES, BIB, ICE, MOSS, cited, missing, notes, texts


@pytest.mark.parametrize(
    "hidden",
    [
        "% TEXT",
        "$TEXT$",
        r"\[ TEXT \]",
        "$$\nTEXT\n$$",
        "\\begin{align*}\n\nTEXT\\end{align*}",
        r"\begin{figure*}[t]\begin{center}TEXT\end{center}\caption{TEXT}\end{figure*}",
        r"\begin{verbatim} TEXT \end{document} \end{verbatim}",
        r"\begin{comment} TEXT \end{comment}",
        r"\iffalse \ifx a \else b \fi TEXT \fi",
        r"\todo[inline]{TEXT}",
        r"\section*{TEXT}\label{TEXT}",
        r"\newcommand{\hide}[1]{}\hide{TEXT}",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be TEXT \ee",
        r"\let\ifdraft=\iffalse",
        r"\section{Acknowledgments} TEXT \section{More}",
    ],
)
def test_what_is_not_prose_is_skipped(shelf, write, hidden):
    source = rf"\documentclass{{article}} TEXT \begin{{document}} {hidden}" + "\n\n"
    source += rf"{MOSS}. \end{{document}} TEXT"
    [passage] = shelf.cite(write("a.tex", source.replace("TEXT", ICE))).passages
    assert (passage.text, passage.line) == (f"{MOSS}.", 3 + hidden.count("\n"))


def test_markup_becomes_plain_text(shelf):
    source = r"""\newcommand{\ours}{\textsc{Moss}Net\xspace}
    \newcommand\new[2][red]{\textcolor{#1}{#2}}
    \ours finds that \emph{na\"ive} moss---95\% of it---survives % or so
    % a whole line
    \new{drought} for $k$ days if $\alpha > 1$~\citep[p.~2]{a, b}, at \$5 \unknown{a cushion}."""
    [passage] = shelf.cite(text=source).passages
    assert passage.text == (
        "MossNet finds that naïve moss—95% of it—survives drought for k days if … [@a; @b], "
        "at $5 a cushion."
    )
    assert passage.line == 3


def test_a_percentage_in_pasted_prose_opens_no_comment(shelf):
    assert texts(shelf.cite(text=f"In 95% of cases \\cite{{a}}: {MOSS}.")) == [
        f"In 95% of cases [@a]: {MOSS}."
    ]


def test_inputs_are_followed_and_each_passage_knows_its_file(shelf, write):
    write("macros.tex", r"\newcommand{\bees}{Honeybees}")
    write("parts/one.tex", f"\r\n{BEES.replace('Honeybees', chr(92) + 'bees')}.\r\n\r\n\\input two")
    write("parts/two.tex", f"\\documentclass{{subfiles}}\\begin{{document}}{ICE}.\\end{{document}}")
    main = f"\\input{{macros}}\\begin{{document}}\n\\include{{parts/one}}\n\n{MOSS}."
    report = shelf.cite(write("main.tex", main))
    assert [(passage.file, passage.line, passage.text) for passage in report.passages] == [
        ("parts/one.tex", 2, f"{BEES}."),
        ("parts/two.tex", 1, f"{ICE}."),
        (None, 4, f"{MOSS}."),
    ]


@pytest.mark.parametrize("name", ["../secret", "{outside}/secret.tex", "link", "linked/secret"])
def test_nothing_outside_the_drafts_folder_is_read(shelf, write, tmp_path, name):
    (tmp_path / "secret.tex").write_text(ICE)
    (tmp_path / "secret.bib").write_text(BIB)
    name = name.format(outside=tmp_path.as_posix())
    listed = name.removesuffix(".tex")
    draft = write(
        "a.tex", f"{MOSS} \\cite{{quill}}.\n\n\\input{{{name}}}\\bibliography{{{listed}}}"
    )
    try:
        (draft.parent / "link.tex").symlink_to(tmp_path / "secret.tex")
        (draft.parent / "link.bib").symlink_to(tmp_path / "secret.bib")
        (draft.parent / "linked").symlink_to(tmp_path)
    except OSError:
        pytest.skip("links cannot be made here")
    report = shelf.cite(draft)
    assert cited(report) == {"moss": False}
    assert notes(report).count("outside the draft's folder") == 2


def test_a_loop_and_a_lost_input_are_noted_and_the_rest_is_read(shelf, write):
    write("b.tex", f"{ICE}.\n\n\\input{{a}}\\input{{gone}}\\input{{binary}}")
    write("binary.tex", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    report = shelf.cite(write("a.tex", f"\\input{{b}}\n\n{MOSS}."))
    assert texts(report) == [f"{ICE}.", f"{MOSS}."]
    assert "\\input{a} (b.tex, line 3) was skipped: that file is already being" in notes(report)
    assert "\\input{gone} (b.tex, line 3) was skipped: there is no such file" in notes(report)
    assert "binary.tex cannot be read" in notes(report)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_an_input_that_is_a_pipe_is_not_waited_for(shelf, write):
    draft = write("a.tex", f"{MOSS}.\\input{{pipe}}")
    os.mkfifo(draft.parent / "pipe.tex")
    assert "was skipped" in notes(shelf.cite(draft))


def test_inputs_that_multiply_are_cut_off(shelf, write):
    for level in range(25):
        write(f"{level}.tex", f"\\input{{{level + 1}}}" * 4)
    report = shelf.cite(write("a.tex", f"\\input{{0}}\n\n{MOSS}."))
    assert missing(report) == ["moss"]
    assert "over 20 deep" in notes(report)
    assert "first 1,000" in notes(report)


def test_macros_that_multiply_are_refused(shelf, write):
    source = "\\def\\a#1{#1#1#1#1#1#1#1#1}\\def\\b#1{\\a{#1#1#1#1#1#1#1#1}}\\b{" + "moss " * 20_000
    with pytest.raises(ExplorerError, match="over 3,000,000 characters"):
        shelf.cite(write("a.tex", source + "}"))


@pytest.mark.parametrize(
    "fault",
    [r"\begin{figure}", "a $ b", "{{{", "}}", r"\cite{", r"\def\x{\x\x}\x", "\\footnote{" * 50],
)
def test_a_slip_does_not_hide_the_rest(shelf, write, fault):
    assert missing(shelf.cite(write("a.tex", f"{fault}\n\n{MOSS}."))) == ["moss"]


PIECES = [
    *"{}[]$%\\\n#@*`~& ", "\n\n", f"{MOSS}. ", "\\cite", "\\begin{figure}", "\\end{figure}",
    "\\def\\x", "\\x", "#1", "\\section", "\\footnote", "\\input", "\\iffalse", "\\fi",
    "\\newcommand", "[2]", "[@k]", "---\ntitle: ", "\n---\n", "abstract: ", "<!--", "-->", "# ",
    "References\n", "\x01", "é", "\u2028",
]  # fmt: skip


def test_any_markup_gives_a_report_or_a_clear_error(shelf, write):
    @settings(max_examples=150)
    @given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["a.tex", "a.md", "a"]))
    def check(pieces, name):
        source = "".join(pieces)
        with suppress(ExplorerError):
            for passage in shelf.cite(write(name, source), mode="keyword").passages:
                assert 1 <= passage.line <= source.count("\n") + 1

    check()


def test_an_empty_input_is_no_fault(shelf, write):
    write("later.tex", "\n")
    report = shelf.cite(write("a.tex", f"\\input{{later}}\n{MOSS}."))
    assert (texts(report), report.notes) == ([f"{MOSS}."], [])
