"""A network namespace that has only loopback. Ray is started nowhere else, because left to itself
it asks cloud providers' metadata addresses where it runs, even with its usage statistics off.
"""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


class Sealed:
    """Raises OSError where no namespace can be made."""

    def __init__(self, environment):
        search_path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/sbin"])
        tools = {
            name: shutil.which(name, path=search_path) for name in ("unshare", "nsenter", "ip")
        }
        if missing := [name for name, path in tools.items() if not path]:
            raise OSError(f"{missing[0]} is not installed")
        script = f"{tools['ip']} link set lo up && echo up && exec cat"
        self._holder = subprocess.Popen(
            ["unshare", "--net", *([] if _IS_ROOT else ["--map-root-user"]), "sh", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if (said := self._holder.stdout.readline().strip()) != "up":
            self._holder.communicate()
            raise OSError(said)
        self._name = _namespace_of(self._holder.pid)
        assert self._name not in (None, _namespace_of(os.getpid()))
        self._environment = environment

    def start(self, *line, env=None, **options):
        as_user = [] if _IS_ROOT else ["--user", "--preserve-credentials"]
        entering = ["nsenter", "--target", str(self._holder.pid), "--net", *as_user]
        environment = self._environment | (env or {})
        return subprocess.Popen([*entering, *map(str, line)], env=environment, text=True, **options)

    def processes(self):
        """Those inside, all of which were started through `start`."""
        return [each for each in psutil.process_iter() if _namespace_of(each.pid) == self._name]

    def close(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._holder.communicate()


def _namespace_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/ns/net").readlink()
    return None
