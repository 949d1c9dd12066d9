"""Embeds the papers that have no vector yet, keeping the work as it goes."""

from collections import Counter

from explorer.models import Encoders
from explorer.progress import OnProgress, Progress
from explorer.report import Report
from explorer.store import vectors
from explorer.store.database import Database, transaction
from explorer.store.papers import papers_at
from explorer.store.probes import PROBE_DIGESTS, PROBES
from explorer.text.wording import counted, unreadable_script
from explorer_index.onnx_runner import usable_cores
from explorer_index.preparation import Document
from explorer_index.writing_systems import main_script

# About a second's work with the default model, which is the most that a kill can lose.
_TEXTS_PER_CORE = 32


def embed_pending(
    db: Database, space: vectors.Space, encoders: Encoders, progress: OnProgress, report: Report
) -> None:
    """The model loads only if there is something to embed."""
    if vectors.get(db, space, PROBE_DIGESTS) is None:
        probes = encoders.get(space.recipe).encode_queries(PROBES)
        with transaction(db):
            vectors.put(db, space, PROBE_DIGESTS, probes)
    total = vectors.count_pending(db, space)
    embedded = last_row = 0
    unreadable: Counter[str] = Counter()
    while total and (
        batch := vectors.pending(db, space, last_row, _TEXTS_PER_CORE * usable_cores())
    ):
        encoder = encoders.get(space.recipe)
        progress(Progress("Embedding papers", embedded, total))
        papers = papers_at(db, (row for row, _ in batch))
        texts = {digest: Document(papers[row].title, papers[row].abstract) for row, digest in batch}
        made = encoder.encode_documents(list(texts.values()))
        with transaction(db):
            vectors.put(db, space, list(texts), made)
        embedded, last_row = embedded + len(texts), batch[-1][0]
        report.embedded += len(texts)
        scripts = (main_script(" ".join(text)) for text in texts.values())
        unreadable.update(script for script in scripts if script not in encoder.scripts)
    if embedded:
        progress(Progress("Embedding papers", total, total))
    for script, count in unreadable.most_common(1):
        report.notes.append(unreadable_script(script, f"{counted(count, 'paper')} will be found"))
