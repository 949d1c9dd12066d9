"""txtai in its hybrid mode: BM25 beside FAISS, with the texts in SQLite."""

from pathlib import Path

from txtai import Embeddings

from contestants import MODEL, Search


def add(folder: Path, papers: dict[str, str]) -> None:
    # `maxlength` stops at the model's 256 tokens, as the other peers do. By default it reads 512.
    with Embeddings(path=MODEL, hybrid=True, content=True, maxlength=True) as embeddings:
        embeddings.index(papers.items())
        embeddings.save(str(folder))


def load(folder: Path) -> Search:
    embeddings = Embeddings().load(str(folder))
    return lambda query, limit: [
        (hit["id"], hit["text"]) for hit in embeddings.search(query, limit)
    ]
