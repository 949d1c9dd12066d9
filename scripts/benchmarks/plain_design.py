"""The plain design: all-MiniLM-L6-v2 with sentence-transformers' defaults and a flat FAISS index.

plain_design.py add FOLDER PAPERS.jsonl.gz
plain_design.py search FOLDER QUERY
plain_design.py related FOLDER ID
plain_design.py embed VECTORS.npy < one-text-a-line
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

command, place = sys.argv[1], Path(sys.argv[2])
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")

if command == "embed":
    np.save(place, model.encode([line.strip() for line in sys.stdin], normalize_embeddings=True))
    sys.exit()

import faiss  # noqa: E402 - `embed` must also run where FAISS and torch clash

if command == "add":
    with gzip.open(sys.argv[3]) as file:
        papers = [json.loads(line) for line in file]
    texts = [f"{paper['title']}. {paper['abstract']}" for paper in papers]
    vectors = model.encode(texts, normalize_embeddings=True)
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    place.mkdir(parents=True)
    faiss.write_index(index, str(place / "index.faiss"))
    (place / "papers.json").write_text(json.dumps(papers), encoding="ascii")
else:
    papers = json.loads((place / "papers.json").read_bytes())
    query = sys.argv[3]
    if command == "related":
        query = next(f"{p['title']}. {p['abstract']}" for p in papers if p["id"] == query)
    index = faiss.read_index(str(place / "index.faiss"))
    scores, rows = index.search(model.encode([query], normalize_embeddings=True), 10)
    for score, row in zip(scores[0], rows[0], strict=True):
        print(f"{score:.2f} {papers[row]['title']}")
