"""Joins a Ray cluster as its driver, or starts one."""

import os
import threading
from pathlib import Path

from explorer_index.errors import ClusterError
from explorer_index.models.cluster import ADDRESS_CHOICES
from explorer_index.models.worker.parent import Parent
from explorer_index.models.worker_client import NO_TELEMETRY

_ANSWER_SECONDS = 60
# Where something other than Ray answers, Ray would go on trying for minutes.
_ONE_TRY = {
    "RAY_gcs_server_port_wait_time_s": "1",
    "RAY_nums_py_gcs_reconnect_retry": "1",
    "RAY_py_gcs_connect_timeout_s": "5",
}


def connect(address: str, parent: Parent) -> None:
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system: only on loopback
    else:
        os.environ.update(_ONE_TRY | dict(os.environ))
    import ray

    if ray.is_initialized():
        return
    impatience = threading.Timer(_ANSWER_SECONDS, _give_up, [address, parent])
    if address != "local":
        impatience.start()
    try:
        ray.init(
            address,
            include_dashboard=False,
            log_to_driver=False,
            # The nodes run this very code, whichever version they have installed.
            runtime_env={"py_modules": [str(Path(__file__).parents[2])], "env_vars": NO_TELEMETRY},
        )
    except Exception as error:
        if type(error) is ConnectionError:
            raise _not_found(address) from error
        # Of another version or a missing token, Ray's own words name the fix.
        cause = " ".join(str(error).split())
        raise ClusterError(f"Cannot join Ray at {address}. {cause}") from error
    finally:
        impatience.cancel()


def count(resource: str) -> int:
    """How many of "CPU" or "GPU" the cluster has now."""
    import ray

    return int(ray.cluster_resources().get(resource, 0))


def _not_found(address: str) -> ClusterError:
    return ClusterError(
        f"No Ray cluster was found at {address}, or this machine has not joined it (ray start "
        f"--address HOST:PORT). {ADDRESS_CHOICES}"
    )


def _give_up(address: str, parent: Parent) -> None:
    parent.fail(_not_found(address))
    os._exit(1)
