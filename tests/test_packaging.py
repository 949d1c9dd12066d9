import os
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from explorer import ExplorerError

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.usefixtures("real_model")
def test_the_wheel_does_the_main_job_beside_a_users_own_index_py(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    (tmp_path / "index.py").write_text("raise SystemExit('the user’s own file')", encoding="utf-8")
    script = """
import sys
sys.modules.update(pyarrow=None, ray=None)  # the extras
import explorer, explorer_index
from explorer.ingest.sample import PAPERS_FILE
library = explorer.Library("library")
library.add(PAPERS_FILE)
[hit] = library.search("bird song", limit=1)
print(explorer.__file__, explorer_index.__file__, hit.paper.title, sep="\\n")
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(installed)},
        text=True,
    ).splitlines()
    assert all(Path(place).is_relative_to(installed) for place in printed[:2])
    assert printed[2].startswith("BirdSet")
    static = Path("explorer/web/static")
    for page in (ROOT / static).rglob("*.html"):
        assert (installed / page.relative_to(ROOT)).is_file()


def test_a_missing_extra_is_named_with_the_command_that_installs_it(library, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (tmp_path / "papers.parquet").write_bytes(b"PAR1\0\0\0\0PAR1")
    with pytest.raises(ExplorerError, match=r'pyarrow.*the extra "parquet"') as refusal:
        library.add(tmp_path / "papers.parquet")
    command = shlex.split(str(refusal.value).partition("Run: ")[2])
    assert command == [sys.executable, "-m", "pip", "install", "paper-explorer[parquet]"]
    assert "parquet" in PROJECT["optional-dependencies"]


def test_every_dependency_is_pinned_within_its_range():
    text = (ROOT / "scripts/constraints.txt").read_text("utf-8")
    pins = re.findall(r"^([\w-]+)==([\w.]+)", text, re.MULTILINE)
    extras = PROJECT["optional-dependencies"].values()
    for line in PROJECT["dependencies"] + [line for extra in extras for line in extra]:
        needed = Requirement(line)
        versions = [version for name, version in pins if canonicalize_name(name) == needed.name]
        assert versions or needed.name == PROJECT["name"], line
        assert all(version in needed.specifier for version in versions), line
