"""Joins or starts Ray, and streams the parent's batches through it: a queue, actors, and back."""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pyarrow
import ray
from ray.data import ActorPoolStrategy, DataContext, Datasource, ReadTask
from ray.data.block import BlockMetadata
from ray.exceptions import RayError
from ray.util.queue import Queue

from explorer_index.errors import ClusterError
from explorer_index.models.cluster import ADDRESS_CHOICES
from explorer_index.models.messages import EXPLAINED, Parent, unpack_error
from explorer_index.models.recipe import Recipe
from explorer_index.models.worker.ray_actor import Embed, Shipment
from explorer_index.models.worker_client import NO_TELEMETRY
from explorer_index.progress import Progress

_ANSWER_SECONDS = 60
# One prepares texts while the other has the card.
_ACTORS_PER_GPU = 2
_FRUITLESS_STARTS = 3
_WATCH_SECONDS = 10
# Ray Data keeps statistics of every batch for as long as a pipeline runs.
_BATCHES_PER_PIPELINE = 20_000


def connect(address: str, parent: Parent) -> None:
    if ray.is_initialized():
        return
    not_found = ClusterError(
        f"No Ray cluster was found at {address}, or this machine has not joined it (ray start "
        f"--address HOST:PORT). {ADDRESS_CHOICES}"
    )

    def give_up() -> None:
        parent.fail(not_found)
        os._exit(1)

    impatience = threading.Timer(_ANSWER_SECONDS, give_up)
    if address != "local":
        impatience.start()
    try:
        _init(address)
    except Exception as error:
        if type(error) is ConnectionError:
            raise not_found from error
        # Of another version or a missing token, Ray's own words name the fix.
        cause = " ".join(str(error).split())
        raise ClusterError(f"Cannot join Ray at {address}. {cause}") from error
    finally:
        impatience.cancel()


def _init(address: str) -> None:
    """A Ray that is started here asks no cloud's metadata address.

    Its "API server" would, even with the dashboard and usage statistics off, and no option leaves
    that out. So would its look at any device that it takes for a TPU.
    """
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            address,
            resources={"TPU": 0} if address == "local" else None,
            log_to_driver=False,
            # The nodes run this very code, whichever version they have installed.
            runtime_env={"py_modules": [str(Path(__file__).parents[2])], "env_vars": NO_TELEMETRY},
        )


def count(resource: str) -> int:
    """How many of "CPU" or "GPU" the cluster has now."""
    return int(ray.cluster_resources().get(resource, 0))


class RayJob:
    """Ray replaces an actor that dies. If more breaks, or the cluster changes size, the pipeline
    starts again with the batches that are still unanswered.
    """

    def __init__(self, parent: Parent, recipe: Recipe, gpu: str | None, expected: str) -> None:
        self._parent, self._gpu = parent, gpu
        self._shipment = Shipment.of(recipe, gpu, expected, parent.step)
        self._unanswered: dict[int, str] = {}
        self._queue: Queue | None = None
        self._turn = threading.Lock()
        self._actors = self._room()
        self._fruitless = 0

    def run(self) -> None:
        """Goes on until the parent ends this process."""
        if not self._actors:
            raise ClusterError("The Ray cluster has no CPU to work on. Add a node to it.")
        self._parent.send(result=self._actors)
        threading.Thread(target=self._take_batches, daemon=True).start()
        threading.Thread(target=self._watch_size, daemon=True).start()
        while True:
            try:
                for row in islice(self._pipeline(), _BATCHES_PER_PIPELINE):
                    self._pass_on(json.loads(row["answer"]))
            except EXPLAINED:
                raise
            except Exception as error:
                self._fruitless += 1
                if self._fruitless >= _FRUITLESS_STARTS:
                    cause = str(error).strip().rpartition("\n")[2].rstrip(".")
                    raise ClusterError(
                        f"Ray keeps failing: {cause}. Check the cluster with: ray status"
                    ) from error

    def _pipeline(self) -> Iterator[dict[str, Any]]:
        with self._turn:
            self._drop_queue()
            self._queue = queue = Queue(actor_options={"num_cpus": 0, **_on_this_node()})
            queue.put_nowait_batch(list(self._unanswered.values()))
        self._actors = max(1, self._room())
        context = DataContext.get_current()
        context.target_max_block_size = 1  # a batch moves on at once, as a block of its own
        context.enable_progress_bars = False
        batches = ray.data.read_datasource(
            _FromQueue(queue),
            num_cpus=0,
            override_num_blocks=1,
            ray_remote_args={"max_retries": 0},  # what it took from the queue is gone
        )
        answers = batches.map(
            Embed,
            fn_constructor_args=[self._shipment],
            compute=ActorPoolStrategy(size=self._actors, max_tasks_in_flight_per_actor=2),
            num_cpus=0 if self._gpu else 1,
            num_gpus=1 / _ACTORS_PER_GPU if self._gpu else 0,
            max_task_retries=2,
        )
        for block in answers.iter_batches(
            batch_size=None, prefetch_batches=0, batch_format="pyarrow"
        ):
            yield from block.to_pylist()

    def _pass_on(self, answer: dict[str, Any]) -> None:
        if "error" in answer:
            raise unpack_error(answer["error"])
        with self._turn:
            is_news = self._unanswered.pop(answer["number"], None)
        if is_news:
            self._fruitless = 0
            self._parent.send(result=[answer["number"], answer["vectors"], self._actors])

    def _take_batches(self) -> None:
        for message in self._parent.messages():
            with self._turn, suppress(RayError):  # the next pipeline's queue will get it
                batch = self._unanswered[message["number"]] = json.dumps(message)
                if self._queue is not None and self._queue.actor:
                    self._queue.put(batch)
        os._exit(0)

    def _watch_size(self) -> None:
        """An actor whose node has gone would wait for room for ever, and its batches with it."""
        while True:
            time.sleep(_WATCH_SECONDS)
            if not (room := self._room()):
                self._parent.step(Progress("Waiting for a Ray node with room"))
            if max(1, room) != self._actors:
                with self._turn:
                    self._fruitless = 0
                    self._drop_queue()

    def _drop_queue(self) -> None:
        if self._queue is not None:
            self._queue.shutdown(force=True)

    def _room(self) -> int:
        return count("GPU") * _ACTORS_PER_GPU if self._gpu else count("CPU")


class _FromQueue(Datasource):  # type: ignore[misc]
    supports_distributed_reads = False  # so it stays on the driver's node, which outlives others

    def __init__(self, queue: Queue) -> None:
        super().__init__()
        self._queue = queue

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, *_: object, **__: object) -> list[ReadTask]:
        queue = self._queue

        def read() -> Iterator[pyarrow.Table]:
            while True:
                yield pyarrow.table({"batch": [queue.get()]})

        return [ReadTask(read, BlockMetadata(None, None, None, None))]


def _on_this_node() -> dict[str, Any]:
    return {"label_selector": {"ray.io/node-id": ray.get_runtime_context().get_node_id()}}
