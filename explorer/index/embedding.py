"""Embeds the papers that have no vector yet, keeping the work as it goes."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing

from explorer.index.encoders import Encoders
from explorer.index.noise_floor import PROBE_DIGESTS, PROBES
from explorer.results import Report
from explorer.store import vectors
from explorer.store.database import Database, transaction
from explorer.store.papers import papers_at
from explorer.store.vectors import Space, Span
from explorer.text.wording import counted, unreadable_script
from explorer_index.arrays import Floats
from explorer_index.models.job import Place
from explorer_index.models.preparation import Document
from explorer_index.models.writing_systems import main_script
from explorer_index.progress import OnProgress, Progress

_FETCHED_AT_ONCE = 256


class Embedding:
    """Fills a span of one space. It holds no lock, and a transaction only to store a batch."""

    def __init__(self, db: Database, space: Space, span: Span, progress: OnProgress) -> None:
        self._db, self._space, self._span, self._progress = db, space, span, progress
        self._unstored: set[bytes] = set()

    def run(self, encoders: Encoders, place: Place, report: Report) -> Generator[int, None, None]:
        """Yields the size of each batch once it is stored. The model loads only if it must."""
        if vectors.get(self._db, self._space, PROBE_DIGESTS) is None:
            self._store(PROBE_DIGESTS, encoders.get(self._space.recipe).encode_queries(PROBES))
        if not (total := vectors.count_pending(self._db, self._space, self._span)):
            return
        encoder, scripts = encoders.get(self._space.recipe), Counter[str]()
        self._progress(Progress("Embedding papers", 0, total))
        with closing(place.embed(encoder, self._pending, total, report.notes)) as job:
            for batch, made in job:
                self._store(list(batch), made)
                report.embedded += len(batch)
                scripts.update(main_script(" ".join(text)) for text in batch.values())
                self._progress(Progress("Embedding papers", min(scripts.total(), total), total))
                yield len(batch)
        if scripts.total() < total:  # some papers shared a text, or went meanwhile
            self._progress(Progress("Embedding papers", total, total))
        if unreadable := scripts.keys() - encoder.scripts:
            count, script = max((scripts[script], script) for script in unreadable)
            report.notes.append(
                unreadable_script(script, f"{counted(count, 'paper')} will be found")
            )

    def _pending(self) -> Iterator[tuple[bytes, Document]]:
        """Papers may share a text, which is embedded once."""
        span = self._span
        self._unstored.clear()
        while rows := vectors.pending(self._db, self._space, span, _FETCHED_AT_ONCE):
            span, digests = span._replace(after=rows[-1][0]), dict(rows)
            texts = {
                digests[row]: Document(paper.title, paper.abstract)
                for row, paper in papers_at(self._db, digests).items()
                if digests[row] not in self._unstored
            }
            self._unstored.update(texts)
            yield from texts.items()

    def _store(self, digests: list[bytes], made: Floats) -> None:
        with transaction(self._db, self._progress):
            vectors.put(self._db, self._space, digests, made)
        self._unstored.difference_update(digests)
