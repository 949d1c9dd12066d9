"""Chroma: a persistent client, and its own default embedding code, which runs ONNX in fp32."""

from pathlib import Path
from typing import NoReturn

import chromadb
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2

from contestants import Found, Search, onnx_folder


def _refuse_download(*_: object, **__: object) -> NoReturn:
    raise SystemExit(f"Chroma misses a file in {onnx_folder()}, and may not download its own.")


# Chroma would fetch the model from a bucket of its own. It gets the hub's ONNX files instead.
ONNXMiniLM_L6_V2.DOWNLOAD_PATH = onnx_folder().parent
ONNXMiniLM_L6_V2._download = _refuse_download


def add(folder: Path, papers: dict[str, str]) -> None:
    _collection(folder).add(ids=list(papers), documents=list(papers.values()))


def load(folder: Path) -> Search:
    collection = _collection(folder)

    def search(query: str, limit: int) -> Found:
        found = collection.query(query_texts=[query], n_results=limit)
        return list(zip(found["ids"][0], found["documents"][0], strict=True))

    return search


def _collection(folder: Path) -> chromadb.Collection:
    client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
    # Left unnamed, this same function would load the model anew for every query.
    return client.get_or_create_collection("papers", embedding_function=ONNXMiniLM_L6_V2())
