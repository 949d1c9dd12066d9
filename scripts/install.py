"""Installs this checkout into .venv, with the pinned versions: install.py CHECKSUM [EXTRA].

setup.sh calls it when the checksum that it left in .venv is out of date. uv does the work, with
pip's settings; where uv cannot be had or fails, pip does. It uses the standard library alone.
"""

import ast
import fcntl
import os
import platform
import re
import subprocess
import sys
import venv
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path
from typing import IO

ROOT = Path(__file__).absolute().parents[1]
VENV = (ROOT / ".venv").resolve()
PYTHON, UV = VENV / "bin/python", VENV / "bin/uv"
LOG = ROOT / "install.log"
# Relative, since uv would split the whole path at its spaces.
PINS = "scripts/constraints.txt"
# One package's page, and not the whole index, so that nothing but torch can come from there.
CPU_TORCH = "https://download.pytorch.org/whl/cpu/torch/"

_ANSWER_SECONDS = 4
_LONGEST_WAIT = 15  # seconds, since pip's own limit does not cover looking up a name
_LOG_LINES_SHOWN = 20
_OLDEST_MACOS = 14
# For each setting of pip's, the variable that says it to uv, and what stands between its values.
# Variables, unlike arguments, keep a mirror's password from other accounts.
_UV_VARIABLES = {
    "index-url": ("UV_DEFAULT_INDEX", " "),
    "extra-index-url": ("UV_INDEX", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "client-cert": ("SSL_CLIENT_CERT", " "),
    "proxy": ("HTTPS_PROXY", " "),
    "timeout": ("UV_HTTP_TIMEOUT", " "),
}


def main(checksum: str, extra: str = "") -> None:
    refuse_an_old_mac()
    stamps = [VENV / "installed-run", VENV / f"installed-{extra or 'run'}"]
    with LOG.open("a") as log:
        # The installers inherit this lock with the log, so it lasts until the last of them ends.
        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another installation to finish.")
            fcntl.flock(log, fcntl.LOCK_EX)
        if PYTHON.exists() and read(stamps[-1], "") == checksum:
            return
        log.truncate(0)
        say(f"Installing {f'the extra {extra!r} ' if extra else ''}into {VENV}. This happens once.")
        if not Installer(log).install(f".[{extra}]" if extra else "."):
            say("\n".join(read(LOG, "").splitlines()[-_LOG_LINES_SHOWN:]))
            sys.exit(
                f"Error: the installation failed; {LOG} has the whole log. Check the network, "
                "pip's settings and the disk's free space, then run the command again."
            )
        for stamp in stamps:
            stamp.write_text(checksum)
    say("Installed.")


def refuse_an_old_mac() -> None:
    version, _, processor = platform.mac_ver()
    if version and (processor != "arm64" or int(version.partition(".")[0]) < _OLDEST_MACOS):
        sys.exit(
            f"Error: this is macOS {version} with a Python for {processor}. torch and onnxruntime "
            f"need macOS {_OLDEST_MACOS} or later, Apple silicon and a Python for arm64."
        )


class Installer:
    def __init__(self, log: IO[str]) -> None:
        self._log = log
        self._pip: list[str | Path] = []
        self._settings: dict[str, str] = {}

    def install(self, project: str) -> bool:
        # It names the checkout while .venv is whole. One that was moved or cut short starts anew.
        owner = VENV / "folder"
        was_whole = read(owner, str(ROOT)) == str(ROOT) and self._run(PYTHON, "--version")
        if not was_whole:
            venv.create(VENV, clear=True, symlinks=True)
        owner.write_text("")
        installed = self._install_packages(project)
        if installed or was_whole:
            owner.write_text(str(ROOT))
        if installed and not was_whole:
            compile_ahead()
        return installed

    def _install_packages(self, project: str) -> bool:
        self._pip = self._find_pip()
        self._settings = pip_settings(self._output(*self._pip, "config", "list"))
        with ExitStack() as meanwhile:
            if not UV.exists():
                get_uv = ["install", "--only-binary=uv", "-c", PINS, "uv"]
                meanwhile.enter_context(self._start(*self._pip, "--python", PYTHON, *get_uv))
            self._choose_torch()
        say(f"Fetching the packages. {LOG.name} shows how far that is.")
        wanted = ["-c", PINS, "-e", project]
        options = uv_options(self._settings)
        if self._run(UV, "pip", "install", "--python", PYTHON, *options, *wanted, "pip"):
            return True
        say("uv could not do it, so pip will try. That takes a few minutes.")
        return self._run(*self._add_pip(), "install", "--no-compile", *wanted)

    def _find_pip(self) -> list[str | Path]:
        """One that takes --python. This Python's own saves the seconds of installing another."""
        versions = (pip.version.split(".")[:2] for pip in metadata.distributions(name="pip"))
        if [int(number) for number in next(versions, [])] >= [22, 3]:
            return [sys.executable, "-m", "pip"]
        return self._add_pip()

    def _add_pip(self) -> list[str | Path]:
        self._run(PYTHON, "-m", "ensurepip", "--upgrade", "--default-pip")
        return [PYTHON, "-m", "pip"]

    def _choose_torch(self) -> None:
        """PyPI's torch for Linux brings gigabytes of CUDA, which only an NVIDIA GPU can use."""
        [version] = re.findall(r"^torch==(.+)", read(ROOT / PINS, ""), re.MULTILINE)
        is_installed = any(VENV.glob(f"lib/*/site-packages/torch-{version}[+.]*dist-info"))
        if sys.platform != "linux" or is_installed or self._run("nvidia-smi", "-L"):
            return
        ask = [*self._pip, "index", "versions", "torch", f"--timeout={_ANSWER_SECONDS}"]
        ask += ["--retries=0"]
        # Both installers prefer a named build, such as 2.0+cpu, to PyPI's plain 2.0.
        named = f"{version}+"
        if named in self._output(*ask) or is_offline(self._settings):
            say("Taking the build of torch that pip's settings offer.")
        elif named in self._output(*ask, "--no-index", "-f", CPU_TORCH, seconds=_LONGEST_WAIT):
            say("There is no NVIDIA GPU, so torch comes in its small build for the CPU.")
            self._settings["find-links"] = f"{self._settings.get('find-links', '')} {CPU_TORCH}"
        else:
            say(f"No torch for the CPU at {CPU_TORCH}, so it comes with about 3 GB of CUDA.")

    def _start(self, *command: str | Path, stdout: int | None = None) -> subprocess.Popen[str]:
        return subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | variables(self._settings),
            stdout=stdout or self._log,
            stderr=self._log,
            text=True,
        )

    def _run(self, *command: str | Path) -> bool:
        try:
            return self._start(*command).wait() == 0
        except OSError:  # there is no such program
            return False

    def _output(self, *command: str | Path, seconds: float | None = None) -> str:
        with self._start(*command, stdout=subprocess.PIPE) as process:
            try:
                return process.communicate(timeout=seconds)[0]
            except subprocess.TimeoutExpired:
                process.kill()
                return ""


def pip_settings(listing: str) -> dict[str, str]:
    """What `pip install` would obey, from the lines of `pip config list`."""
    settings = {}
    for section in ("global", "install", ":env:"):
        for name, value in re.findall(rf"^{section}\.([\w-]+)=(.+)", listing, re.MULTILINE):
            name = {"default-timeout": "timeout"}.get(name, name)
            settings[name] = " ".join(ast.literal_eval(value).split())
    return settings


def variables(settings: dict[str, str]) -> dict[str, str]:
    """The settings of where packages come from, for uv and for every command of pip's."""
    said = {}
    for name, (variable, separator) in _UV_VARIABLES.items():
        if value := settings.get(name):
            said[f"PIP_{name.upper().replace('-', '_')}"] = value
            said[variable] = separator.join(value.split())
    return said


def uv_options(settings: dict[str, str]) -> list[str]:
    # As pip does: trust the system's certificates, and take the best version of any index.
    options = ["--no-config", "--system-certs", "--index-strategy=unsafe-best-match"]
    options += [f"--constraints={path}" for path in settings.get("constraint", "").split()]
    if is_offline(settings):
        options.append("--no-index")
    return options


def is_offline(settings: dict[str, str]) -> bool:
    return settings.get("no-index", "").lower() in ("1", "true", "yes", "on")


def compile_ahead() -> None:
    """While the model's export compiles torch, have an idle core compile what it imports next."""
    later = "sklearn.metrics, scipy.stats, sympy, torch._dynamo"
    subprocess.Popen(
        [PYTHON, "-I", "-c", f"import {later}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def read(path: Path, default: str) -> str:
    return path.read_text(errors="replace").removesuffix("\n") if path.exists() else default


def say(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        say("Stopped. Run the command again to finish installing.")
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Error: cannot install into {VENV}: {error}. Check permissions and free space.")
