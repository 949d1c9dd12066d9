"""Embeds the papers that have no vector yet, keeping the work as it goes."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from explorer.index.encoders import Encoders
from explorer.index.hardware import Hardware
from explorer.index.unrelated_queries import PROBE_DIGESTS, PROBES
from explorer.results import Report
from explorer.store import vectors
from explorer.store.database import Database, transaction
from explorer.store.papers import papers_at
from explorer.text.wording import counted, unreadable_script
from explorer_index.arrays import Floats
from explorer_index.errors import DeviceError, ModelError
from explorer_index.models.encoder import Encoder
from explorer_index.models.preparation import Document
from explorer_index.models.sites import Embedder
from explorer_index.models.writing_systems import main_script
from explorer_index.progress import OnProgress, Progress

_Batch = dict[bytes, Document]  # by the digest of its text
# Until they are published, each reader has to fetch new vectors from the store.
_MOST_UNPUBLISHED = 50_000


class Embedding:
    """Fills one space. The model loads only if there is something to embed."""

    def __init__(
        self,
        db: Database,
        space: vectors.Space,
        progress: OnProgress,
        report: Report,
        publish: Callable[[], None],
    ) -> None:
        self._db, self._space, self._progress, self._report = db, space, progress, report
        self._publish, self._unpublished = publish, 0
        self._total = vectors.count_pending(db, space)
        self._scripts: Counter[str] = Counter()  # of the texts that are done

    def run(self, encoders: Encoders, hardware: Hardware) -> None:
        if vectors.get(self._db, self._space, PROBE_DIGESTS) is None:
            self._store(PROBE_DIGESTS, encoders.get(self._space.recipe).encode_queries(PROBES))
        if not self._total:
            return
        encoder = encoders.get(self._space.recipe)
        if not self._done_on_a_gpu(encoder, hardware):
            with hardware.site.embedder(encoder, gpu=None) as embedder:
                self._feed(embedder)
        self._progress(Progress("Embedding papers", self._total, self._total))
        if unreadable := self._scripts.keys() - encoder.scripts:
            count, script = max((self._scripts[script], script) for script in unreadable)
            found = f"{counted(count, 'paper')} will be found"
            self._report.notes.append(unreadable_script(script, found))

    def _done_on_a_gpu(self, encoder: Encoder, hardware: Hardware) -> bool:
        if (gpu := hardware.gpu_for(self._total)) is None:
            return False
        try:
            with hardware.site.embedder(encoder, gpu) as embedder:
                self._feed(embedder)
        except (DeviceError, ModelError) as error:
            if hardware.device != "auto":
                raise DeviceError(error) from error
            self._report.notes.append(f"The CPU was used. {error}")
            return False
        return True

    def _feed(self, embedder: Embedder) -> None:
        """Reads and commits, while the embedder works on the batches that it has."""
        running: dict[Future[Floats], _Batch] = {}
        unstored: set[bytes] = set()
        batches = self._pending(embedder.batch_size, unstored)
        while True:
            for batch in islice(batches, max(0, embedder.in_flight - len(running))):
                running[embedder.submit(list(batch.values()))] = batch
                unstored.update(batch)
            if not running:
                return
            self._progress(Progress("Embedding papers", self._scripts.total(), self._total))
            finished = wait(running, return_when=FIRST_COMPLETED).done
            future = next(each for each in running if each in finished)
            batch = running.pop(future)
            self._store(list(batch), future.result())
            unstored.difference_update(batch)
            self._report.embedded += len(batch)
            self._scripts.update(main_script(" ".join(text)) for text in batch.values())

    def _pending(self, size: int, unstored: set[bytes]) -> Iterator[_Batch]:
        """Papers may share a text, which is embedded once."""
        last_row = 0
        while rows := vectors.pending(self._db, self._space, last_row, size):
            last_row = rows[-1][0]
            if wanted := {row: digest for row, digest in rows if digest not in unstored}:
                papers = papers_at(self._db, wanted).items()
                yield {wanted[row]: Document(paper.title, paper.abstract) for row, paper in papers}

    def _store(self, digests: list[bytes], made: Floats) -> None:
        with transaction(self._db):
            vectors.put(self._db, self._space, digests, made)
        self._unpublished += len(digests)
        if self._unpublished >= _MOST_UNPUBLISHED:
            self._publish()
            self._unpublished = 0
