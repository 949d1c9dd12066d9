"""The plain design's vectors and flat FAISS index, by ONNX in fp32: no torch, and no waste."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import faiss
import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from contestants import Found, Search, onnx_folder

_TOKEN_LIMIT = 256  # as in sentence-transformers


def add(folder: Path, papers: dict[str, str]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    # One text a call and one call a core need no padding, and beat batches.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        vectors = np.vstack(list(pool.map(_embedder(), papers.values())))
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    faiss.write_index(index, str(folder / "index.faiss"))
    with closing(sqlite3.connect(folder / "papers.db")) as database, database:
        database.execute("CREATE TABLE papers (id, text)")
        database.executemany("INSERT INTO papers VALUES (?, ?)", papers.items())


def load(folder: Path) -> Search:
    embed = _embedder()
    index = faiss.read_index(str(folder / "index.faiss"), faiss.IO_FLAG_MMAP_IFC)
    database = sqlite3.connect(folder / "papers.db")

    def search(query: str, limit: int) -> Found:
        _, rows = index.search(embed(query), limit)
        paper = "SELECT id, text FROM papers WHERE rowid = ? + 1"
        return [database.execute(paper, [row]).fetchone() for row in rows[0].tolist()]

    return search


def _embedder() -> Callable[[str], np.ndarray]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    graph = onnx_folder() / "optimised.onnx"
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(onnx_folder() / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_TOKEN_LIMIT)

    def embed(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, {"input_ids": ids} | masks)[0].mean(axis=1)
        return mean / np.linalg.norm(mean)

    return embed
