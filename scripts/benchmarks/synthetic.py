"""A synthetic library of any size, made from a real one without embedding.

    synthetic.py REAL_LIBRARY NEW_LIBRARY PAPERS

Each paper takes its sentences from three real ones: one at random, one of that one's neighbours,
and another at random. Its vector is theirs, mixed in the same shares, plus noise. It goes through
the real `add`; only the model is replaced.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from explorer import Library, Paper
from explorer_index.arrays import Floats, normalised
from explorer_index.models import encoder
from explorer_index.models.preparation import Document

_SENTENCES = np.array([4, 2, 1])  # from each of the three
_NEIGHBOURS = 50
_NOISE = 0.4  # of the mixture's length
_NUMBER = re.compile(r"\bSynthetic paper (\d+)\.$")

# By the share of the papers that pass them.
FILTERS = {"50%": "half=0", "1%": "percent=0", "0.01%": "rare=0"}


def filter_fields(number: int) -> dict[str, int]:
    return {"half": number % 2, "percent": number % 100, "rare": number % 10_000}


class Recombiner:
    def __init__(self, real: Library, size: int) -> None:
        self._papers, (_, self._vectors) = real.papers(), real.vectors()
        self._sentences = [re.split(r"(?<=\.) ", paper.abstract) for paper in self._papers]
        self._rng = rng = np.random.default_rng(0)
        first, last = rng.integers(len(self._papers), size=(2, size))
        near = _neighbours(self._vectors)[first, rng.integers(_NEIGHBOURS, size=size)]
        self._parents = np.column_stack([first, near, last])

    def records(self) -> Iterator[dict[str, Any]]:
        for number, parents in enumerate(self._parents):
            first, near, _ = (self._papers[parent] for parent in parents)
            sentences = [
                self._sentences[parent][place]
                for parent, count in zip(parents, _SENTENCES, strict=True)
                for place in sorted(self._rng.permutation(len(self._sentences[parent]))[:count])
            ]
            yield {
                "id": f"synthetic-{number}",
                "title": _spliced(first, near),
                "abstract": " ".join([*sentences, f"Synthetic paper {number}."]),
                "authors": first.authors[:2] + near.authors[-2:],
                "year": first.year,
                "venue": first.venue,
            } | filter_fields(number)

    def vectors(self, documents: Sequence[Document]) -> Floats:
        numbers = [int(_NUMBER.search(document.body)[1]) for document in documents]
        mixed = normalised(_SENTENCES @ self._vectors[self._parents[numbers]])
        return normalised(mixed + _NOISE * normalised(self._rng.normal(size=mixed.shape)))


def _neighbours(vectors: Floats) -> np.ndarray:
    import faiss

    return faiss.knn(vectors, vectors, _NEIGHBOURS + 1, faiss.METRIC_INNER_PRODUCT)[1][:, 1:]


def _spliced(first: Paper, second: Paper) -> str:
    opening, ending = first.title.split(), second.title.split()
    return " ".join(opening[: len(opening) // 2 + 1] + ending[len(ending) // 2 :])


def build(real: Path, folder: Path, size: int) -> None:
    with Library(real) as library:
        recombiner = Recombiner(library, size)
    with (
        patch.object(encoder.Encoder, "encode_documents", recombiner.vectors),
        Library(folder) as library,
    ):
        library.add(recombiner.records(), device="cpu")


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
