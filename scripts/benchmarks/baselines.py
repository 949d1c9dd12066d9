"""The rankers that ours is measured against. Each scores every paper for every query."""

import os
import subprocess
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tasks import Bench

Scores = NDArray[np.floating]
# Takes the bench, the papers' texts and the queries' texts.
Baseline = Callable[[Bench, list[str], list[str]], Scores]


def texts_of(bench: Bench, corpus: str) -> list[str]:
    return [f"{record['title']}. {record['abstract']}" for record in bench.records(corpus)]


def plain_vectors(bench: Bench, texts: list[str]) -> Scores:
    """In a process of its own, since torch and FAISS must not share one."""
    lines = "".join(" ".join(text.split()) + "\n" for text in texts).encode()
    path = bench.work / "plain" / f"{zlib.crc32(lines):08x}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, Path(__file__).with_name("plain_design.py"), "embed", path]
        subprocess.run(command, input=lines, check=True, env=os.environ | {"PYTHONUTF8": "1"})
    vectors: Scores = np.load(path)
    return vectors


def plain(bench: Bench, papers: list[str], queries: list[str]) -> Scores:
    vectors, position = plain_vectors(bench, papers), {text: n for n, text in enumerate(papers)}
    if all(query in position for query in queries):
        return vectors[[position[query] for query in queries]] @ vectors.T
    return plain_vectors(bench, queries) @ vectors.T


def bm25(bench: Bench, papers: list[str], queries: list[str]) -> Scores:
    import bm25s
    import Stemmer

    def tokens(texts: list[str]) -> list[list[str]]:
        stemmer = Stemmer.Stemmer("english")
        return bm25s.tokenize(texts, stemmer=stemmer, return_ids=False, show_progress=False)

    index = bm25s.BM25()
    index.index(tokens(papers), show_progress=False)
    return np.array([index.get_scores(query or [""]) for query in tokens(queries)])


def tf_idf(bench: Bench, papers: list[str], queries: list[str]) -> Scores:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(
        ngram_range=(1, 2), stop_words="english", sublinear_tf=True, min_df=2
    )
    matrix = vectorizer.fit_transform(papers)
    return (vectorizer.transform(queries) @ matrix.T).toarray()


BASELINES: dict[str, Baseline] = {"plain design": plain, "BM25": bm25, "TF-IDF": tf_idf}
