"""The plain design: all-MiniLM-L6-v2 with sentence-transformers' defaults and a flat FAISS index.

It is a contestant of side_by_side.py, and for the ranking benchmarks a command:

plain_design.py embed VECTORS.npy < one-text-a-line
"""

import json
import sys
from pathlib import Path

import numpy as np
from contestants import MODEL, Found, Search
from sentence_transformers import SentenceTransformer

model = SentenceTransformer(MODEL)


def add(folder: Path, papers: dict[str, str]) -> None:
    import faiss  # only here and in `load`: `embed` must also run where FAISS and torch clash

    vectors = model.encode(list(papers.values()), normalize_embeddings=True)
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    faiss.write_index(index, str(folder / "index.faiss"))
    (folder / "papers.json").write_text(json.dumps(list(papers.items())), encoding="ascii")


def load(folder: Path) -> Search:
    import faiss

    papers = json.loads((folder / "papers.json").read_bytes())
    index = faiss.read_index(str(folder / "index.faiss"))

    def search(query: str, limit: int) -> Found:
        _, rows = index.search(model.encode([query], normalize_embeddings=True), limit)
        return [papers[row] for row in rows[0]]

    return search


if __name__ == "__main__":
    texts = [line.strip() for line in sys.stdin]
    np.save(sys.argv[2], model.encode(texts, normalize_embeddings=True))
