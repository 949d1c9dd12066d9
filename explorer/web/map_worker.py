"""Computes one library's map, and writes its progress and then the map as lines of JSON.

In a thread of the server, this would hold the interpreter's lock against every search, could not
be stopped, and would keep its memory afterwards.
"""

import json
import os
import sys

from explorer.errors import ExplorerError
from explorer.library import Library
from explorer.web.map_data import map_data


def _send(**status: object) -> None:
    sys.stdout.write(json.dumps(status, separators=(",", ":")) + "\n")
    sys.stdout.flush()


def main(folder: str | None = None) -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # searches come first
    try:
        with Library(folder, progress=lambda step: _send(progress=vars(step))) as library:
            drawn = library.map()
            if not drawn.points:
                raise ExplorerError(" ".join(["There is nothing to draw yet.", *drawn.notes]))
            about = {"areTopicsSaved": drawn.topics.saved, "notes": drawn.notes}
            _send(map=map_data(drawn, drawn._papers) | about)
    except ExplorerError as error:
        _send(problem=str(error))
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(0)  # the server has gone, and nothing is left to say


if __name__ == "__main__":
    main(*sys.argv[1:])
