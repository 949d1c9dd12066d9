"""scripts/run, with the real pip and uv, on a toy project whose packages are made here."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import zipfile
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

if sys.platform != "linux":
    pytest.skip("Only Linux has a choice of torch.", allow_module_level=True)

from uv import find_uv_bin

from scripts.install import CPU_TORCH, refuse_an_old_mac

SCRIPTS = Path(__file__).parents[1] / "scripts"
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import os, shutil
def build_editable(folder, *_, **__):
    return os.path.basename(shutil.copy("toy-1.0-py3-none-any.whl", folder))
"""
COMMAND = """
import sys, importlib.metadata as found
def main():
    print(*sorted(f"{one.name}=={one.version}" for one in found.distributions()))
    print(sys.argv[1:], sys.stdin.read())
"""


def make_wheel(folder, name, version="1.0", needs="", command="", code=""):
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
        "entry_points.txt": command and f"[console_scripts]\n{command} = {name}:main\n",
    }
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", code)
        for file, text in about.items():
            wheel.writestr(f"{name}-{version}.dist-info/{file}", text)


class Machine:
    """A clone, a server with a mirror and PyTorch's page, and the settings that lead pip there."""

    def __init__(self, folder, address):
        self.folder, self.address = folder, address
        self.clone, self.served = folder / "my papers", folder / "served"
        shutil.copytree(SCRIPTS, self.clone / "scripts")
        self.put_torch_at(f"{address}/cpu/")
        (self.clone / "scripts/constraints.txt").write_text("torch==1.0\n")
        (self.clone / "pyproject.toml").write_text(PROJECT)
        (self.clone / "backend.py").write_text(BACKEND)
        needs = "Requires-Dist: torch\nProvides-Extra: parquet\n"
        needs += "Requires-Dist: pyarrow; extra == 'parquet'\n"
        make_wheel(self.clone, "toy", needs=needs, command="paper-explorer", code=COMMAND)
        for name in ("torch", "pyarrow", "pip"):
            make_wheel(self.served / "simple" / name, name)
        make_wheel(self.served / "simple/torch", "torch", "2.0")
        make_wheel(self.served / "cpu", "torch", "1.0+cpu")
        self.program("nvidia-smi", "exit 9")
        self.program("uv", f"exec '{find_uv_bin()}' \"$@\"")
        hand_over = "import os, sys\nos.execvp('uv', sys.argv)"
        make_wheel(self.served / "simple/uv", "uv", command="uv", code=hand_over)
        self.settings = {
            "PATH": f"{folder / 'bin'}:{os.defpath}",
            "HOME": str(folder),
            "PYTHON": sys.executable,
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_INDEX_URL": f"{address}/simple",
        }

    def put_torch_at(self, page):
        script = (SCRIPTS / "install.py").read_text().replace(CPU_TORCH, page)
        (self.clone / "scripts/install.py").write_text(script)

    def program(self, name, line):
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)

    def start(self, *words):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [self.clone / "scripts/run", *words],
            env=self.settings,
            text=True,
            start_new_session=True,
            # A background job starts with Ctrl-C ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **pipes,
        )

    def run(self, *words, status=0):
        with self.start(*words) as process:
            printed, said = process.communicate("typed")
        assert process.returncode == status, said
        return printed, said

    def hold_uv(self):
        """uv stops as it starts, until the pipe that this returns is opened and closed."""
        gate = self.folder / "gate"
        os.mkfifo(gate)
        self.program("uv", f"cat '{gate}' && rm '{gate}'; exec '{find_uv_bin()}' \"$@\"")
        return gate


@pytest.fixture
def machine(tmp_path):
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield Machine(tmp_path, f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


def test_the_cpu_build_is_installed_once_and_the_streams_are_the_commands(machine):
    printed, said = machine.run("search", "two words")
    assert printed == "pip==1.0 torch==1.0+cpu toy==1.0 uv==1.0\n['search', 'two words'] typed\n"
    assert len(said.splitlines()) == 4
    assert machine.run("search", "two words") == (printed, "")


def test_an_nvidia_gpu_gets_the_plain_build(machine):
    machine.program("nvidia-smi", "echo 'GPU 0: a stand-in'")
    assert "torch==1.0 " in machine.run()[0]


@pytest.mark.parametrize("is_silent", [False, True])
def test_it_goes_on_when_pytorchs_page_refuses_or_never_answers(machine, is_silent):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if is_silent:
            dead.listen()
        machine.put_torch_at(f"http://127.0.0.1:{dead.getsockname()[1]}/")
        printed, said = machine.run()
    assert ("torch==1.0 " in printed, "GB of CUDA" in said) == (True, True)


def test_uv_obeys_pips_file_and_the_build_that_it_leads_to(machine):
    make_wheel(machine.folder / "wheels", "torch", "1.0+rocm")
    (machine.served / "more").mkdir()
    (machine.served / "simple/pip").rename(machine.served / "more/pip")
    make_wheel(machine.served / "more/pip", "pip", "2.0")
    (machine.folder / "limits.txt").write_text("pip<2\n")
    (machine.folder / "pip.conf").write_text(
        f"[global]\nfind-links = {machine.folder}/overruled\n"
        f"[install]\nfind-links =\n  {machine.folder}/wheels\n  {machine.folder}/bin\n"
        f"extra-index-url = {machine.address}/more\nconstraint = {machine.folder}/limits.txt\n"
    )
    machine.settings["PIP_CONFIG_FILE"] = str(machine.folder / "pip.conf")
    printed, said = machine.run()
    assert printed.startswith("pip==1.0 torch==1.0+rocm ")
    assert "pip will try" not in said


def test_pip_installs_from_a_wheelhouse_that_has_no_uv(machine):
    make_wheel(machine.folder / "wheels", "torch")
    machine.settings |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(machine.folder / "wheels")}
    printed, said = machine.run()
    assert ("torch==1.0 toy==1.0\n" in printed, "pip will try" in said) == (True, True)


def test_an_extra_comes_when_needed_and_its_failure_is_shown_and_spoils_nothing(machine):
    assert "pyarrow" not in machine.run("add", "a.csv")[0]
    shutil.rmtree(machine.served / "simple/pyarrow")
    printed, said = machine.run("add", "a.parquet", status=1)
    assert (printed, "pyarrow" in said, "installation failed" in said) == ("", True, True)
    assert machine.run("add", "a.csv")[1] == ""
    make_wheel(machine.served / "simple/pyarrow", "pyarrow")
    assert "pyarrow==1.0" in machine.run("add", "a.parquet")[0]


def test_an_environment_that_pip_made_is_kept_until_the_checkout_moves(machine):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", machine.clone / ".venv"])
    (machine.clone / ".venv/folder").write_text(f"{machine.clone}\n")
    (machine.clone / ".venv/installed-run").write_text("an older checksum\n")
    (machine.clone / ".venv/mine").touch()
    printed, _ = machine.run()
    assert (machine.clone / ".venv/mine").exists()
    machine.clone = machine.clone.rename(machine.folder / "moved")
    assert machine.run()[0] == printed


def test_what_ctrl_c_left_half_installed_is_not_trusted(machine):
    gate = machine.hold_uv()
    with machine.start() as process, gate.open("w"):
        os.killpg(process.pid, signal.SIGINT)
        said = process.stderr.read()
    assert said.endswith("Run the command again to finish installing.\n")
    gate.unlink()
    [packages] = machine.clone.glob(".venv/lib/*/site-packages")
    with zipfile.ZipFile(machine.served / "cpu/torch-1.0+cpu-py3-none-any.whl") as wheel:
        wheel.extractall(packages, [name for name in wheel.namelist() if name != "torch.py"])
    machine.run()
    assert (packages / "torch.py").exists()


def test_of_two_at_once_one_installs_and_both_answer(machine):
    gate = machine.hold_uv()
    with ExitStack() as both:
        first = both.enter_context(machine.start())
        with gate.open("w"):
            second = both.enter_context(machine.start())
            assert second.stderr.readline().startswith("Waiting")
        printed, _ = first.communicate()
        assert "toy==1.0" in printed
        assert second.communicate() == (printed, "")


@pytest.mark.parametrize(("version", "processor"), [("13.6", "arm64"), ("15.1", "x86_64")])
def test_a_mac_without_wheels_is_told_so_at_once(monkeypatch, version, processor):
    monkeypatch.setattr("platform.mac_ver", lambda: ("14.0", (), "arm64"))
    refuse_an_old_mac()
    monkeypatch.setattr("platform.mac_ver", lambda: (version, (), processor))
    with pytest.raises(SystemExit, match="macOS 14 or later, Apple silicon"):
        refuse_an_old_mac()
