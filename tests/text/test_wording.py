import os
import shutil
import subprocess
from pathlib import Path

import pytest

from explorer.errors import ExplorerError, SourceError
from explorer.read.sources import ReadOptions, identify
from explorer.text.wording import command

NAMES = [
    *("a$(echo hi).csv", "`echo hi`", "it's; echo hi", 'a "b" \\n', "*", "~", "{a,b}", "#x", ""),
    *("論文 Zoë.bib", "https://x.org/?a=1&b=2", "a!b"),
    *("a\nb\n", "\x1b[2J'\\$(echo hi)", "a\tb\x7f1", "a\u202eb", "caf\udce9"),
]


def received(line):
    """The arguments that the program gets when the line is pasted into a shell."""
    if not (bash := shutil.which("bash")) or os.name == "nt":
        pytest.skip("needs bash")
    script = f"paper-explorer() {{ printf '%s\\0' \"$@\"; }}\n{line}"
    return os.fsdecode(subprocess.check_output([bash, "-c", script])).split("\0")[:-1]


@pytest.mark.parametrize("name", NAMES)
def test_a_command_can_be_shown_and_pasted(name):
    line = command("add", name, "--column", f"title={name}")

    assert line.isprintable()
    assert received(line) == ["add", name, "--column", f"title={name}"]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["add", Path("--restore"), "-n", 5], ["add", "./--restore", "-n", "5"]),
        (["add", "-a.csv", "--restore"], ["add", "--restore", "--", "-a.csv"]),
        (["remove", "--source", "-a.csv"], ["remove", "--source=-a.csv"]),
        (["show", "--", "-n"], ["show", "--", "-n"]),
        (["add", "-", "--encoding=gbk"], ["add", "-", "--encoding=gbk"]),
    ],
)
def test_a_name_with_a_dash_is_no_option(words, meant):
    assert received(command(*words)) == meant


@pytest.mark.parametrize("name", ["a$(echo hi).csv", "-a b.csv", "a\x1bb c.csv"])
def test_the_file_that_was_probably_meant_can_be_pasted(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path(name).touch()
    with pytest.raises(SourceError) as failure:
        identify(name + "v", ReadOptions())
    suggestion = str(failure.value).partition("Did you mean ")[2].removesuffix("?")

    assert [Path(word) for word in received(f"paper-explorer {suggestion}")] == [Path(name)]
    assert not suggestion.strip("'").startswith("-")


def test_a_library_given_as_a_source_is_named_in_a_command(library, tmp_path):
    (folder := tmp_path / "a$(echo hi)").mkdir()
    (folder / "library.db").touch()
    with pytest.raises(ExplorerError, match="not a source") as failure:
        library.add(folder)
    line = str(failure.value).partition("as in: ")[2]

    assert received(line) == ["info", "--library", str(folder.resolve())]
