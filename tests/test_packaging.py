import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


@pytest.mark.usefixtures("real_model")
def test_the_wheel_does_the_main_job_beside_a_users_own_index_py(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    (tmp_path / "index.py").write_text("raise SystemExit('the user’s own file')", encoding="utf-8")
    script = """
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
