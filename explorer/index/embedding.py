"""Embeds the papers that have no vector yet, keeping the work as it goes."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing

from explorer.index.encoders import Encoders
from explorer.index.unrelated_queries import PROBE_DIGESTS, PROBES
from explorer.results import Report
from explorer.store import vectors
from explorer.store.database import Database, transaction
from explorer.store.papers import papers_at
from explorer.text.wording import counted, unreadable_script
from explorer_index.arrays import Floats
from explorer_index.models.job import Place
from explorer_index.models.preparation import Document
from explorer_index.models.writing_systems import main_script
from explorer_index.progress import OnProgress, Progress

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

    def run(self, encoders: Encoders, place: Place) -> None:
        if vectors.get(self._db, self._space, PROBE_DIGESTS) is None:
            self._store(PROBE_DIGESTS, encoders.get(self._space.recipe).encode_queries(PROBES))
        if not self._total:
            return
        encoder = encoders.get(self._space.recipe)
        self._progress(Progress("Embedding papers", 0, self._total))
        with closing(place.embed(encoder, self._pending, self._total, self._report.notes)) as job:
            for batch, made in job:
                self._store(list(batch), made)
                self._report.embedded += len(batch)
                self._scripts.update(main_script(" ".join(text)) for text in batch.values())
                self._progress(Progress("Embedding papers", self._scripts.total(), self._total))
        self._progress(Progress("Embedding papers", self._total, self._total))
        if unreadable := self._scripts.keys() - encoder.scripts:
            count, script = max((self._scripts[script], script) for script in unreadable)
            found = f"{counted(count, 'paper')} will be found"
            self._report.notes.append(unreadable_script(script, found))

    def _pending(self) -> Iterator[tuple[bytes, Document]]:
        """Papers may share a text, which is embedded once."""
        last_row, met = 0, set()
        while rows := vectors.pending(self._db, self._space, last_row, 256):
            last_row = rows[-1][0]
            papers = papers_at(self._db, dict(rows))
            for row, digest in rows:
                if digest not in met:
                    met.add(digest)
                    yield digest, Document(papers[row].title, papers[row].abstract)

    def _store(self, digests: list[bytes], made: Floats) -> None:
        with transaction(self._db):
            vectors.put(self._db, self._space, digests, made)
        self._unpublished += len(digests)
        if self._unpublished >= _MOST_UNPUBLISHED:
            self._publish()
            self._unpublished = 0
