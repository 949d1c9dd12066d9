import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from explorer.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = get_command(app).commands


@pytest.fixture
def in_a_copy_of_the_examples(tmp_path, monkeypatch, model):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_is_in_the_readme(name):
    assert f"  paper-explorer {name}" in CliRunner().invoke(app, [name, "--help"]).stdout
    assert re.search(rf"`{name}\b", PAGES[0].read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^):#]+)[#)]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


@pytest.mark.usefixtures("in_a_copy_of_the_examples")
@pytest.mark.parametrize("page", ["README.md", "docs/chores.md"])
def test_the_walk_throughs_run(page):
    lines = re.findall(r"^    (?:\$ )?scripts/run (.+)", (ROOT / page).read_text("utf-8"), re.M)
    assert len(lines) >= 4
    for line in lines:
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == 0, (line, result.stderr)


@pytest.mark.usefixtures("in_a_copy_of_the_examples")
def test_the_python_example_runs():
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)
    names = {}
    exec(code, names)
    assert len(names["cosines"]) == len(names["ids"]) == 9
