"""Stands in for the network in each Python process that has this folder on its path.

A look-up of another host, or a connection to one, is noted in WATCHMAN_LOG and stopped before it
is made. The machine also seems to have a TPU, which makes Ray ask about it.
"""

import glob
import os
import socket
import sys
from pathlib import Path

OURS = (None, "", "localhost", "127.0.0.1", "::1", socket.gethostname())


def note(*words):
    with Path(os.environ["WATCHMAN_LOG"]).open("a") as log:
        print(*words, file=log)


def watch(event, arguments):
    match event, arguments:
        case ("socket.getaddrinfo" | "socket.gethostbyname", (host, *_)) | (
            "socket.connect" | "socket.sendto",
            (_, (host, *_)),
        ) if host not in OURS:
            note("stopped", host)
            raise ConnectionRefusedError(f"{host} is not this machine")


sys.addaudithook(watch)
real_glob = glob.glob
glob.glob = lambda name, **how: ["/dev/accel0"] if name == "/dev/accel*" else real_glob(name, **how)
note("watching", os.getpid())
