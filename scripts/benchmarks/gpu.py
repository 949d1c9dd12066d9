"""The GPU's path beside sentence-transformers' defaults on the same device, on ICLR 2025.

Both are timed once the model has loaded and run. With `--device cpu` the CPU plays the card, in
half precision: that shows that the code works, and nothing about speed.
"""

import time

import numpy as np
from tasks import Bench, command_line

from explorer_index.arrays import Floats
from explorer_index.errors import DeviceError
from explorer_index.models.encoder import Encoder, Texts, load_encoder
from explorer_index.models.machine import ThisMachine
from explorer_index.models.preparation import Document
from explorer_index.models.recipe import model_name

_MOST_COMPARED = 1000  # with the CPU's path, which is slow


def quiet(*_: object) -> None:
    pass


def ours(encoder: Encoder, documents: list[Document], device: str) -> tuple[Floats, float, float]:
    """The vectors, the seconds that it took to start, and those that they took."""
    times = [time.perf_counter()]

    def texts() -> Texts:
        times.append(time.perf_counter())  # the first is asked for once the model has been checked
        yield from ((str(number).encode(), each) for number, each in enumerate(documents))

    vectors = np.vstack([made for _, made in ThisMachine(quiet).embed(encoder, texts(), device)])
    began, ready = times
    return vectors, ready - began, time.perf_counter() - ready


def defaults(model: str, documents: list[Document], device: str) -> float:
    from sentence_transformers import SentenceTransformer

    plain = SentenceTransformer(model, device=device)
    texts = [". ".join(document) for document in documents]
    plain.encode(texts[:3])
    began = time.perf_counter()
    plain.encode(texts)
    return time.perf_counter() - began


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--device", default="cuda", help="cuda, cuda:N, mps or cpu")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--papers", type=int, help="only so many")
    asked = parser.parse_args()
    records = Bench(asked.data, asked.work).records("iclr2025")[: asked.papers]
    documents = [Document(record["title"], record["abstract"]) for record in records]
    encoder = load_encoder(model_name(asked.model), quiet)
    try:
        vectors, start, seconds = ours(encoder, documents, asked.device)
    except DeviceError as error:
        raise SystemExit(str(error)) from error
    plain = defaults(encoder.recipe.model, documents, asked.device)
    on_the_cpu = encoder.encode_documents(documents[:_MOST_COMPARED])
    cosines = (vectors[:_MOST_COMPARED] * on_the_cpu).sum(axis=1)
    print(f"{len(documents):,} papers on {asked.device}, with {encoder.recipe.model}")
    print(f"sentence-transformers' defaults: {len(documents) / plain:,.1f} papers a second")
    print(f"paper-explorer: {len(documents) / seconds:,.1f} a second, after {start:.1f} s to start")
    print(f"Ratio: {plain / seconds:.2f}")
    print(f"Cosine to the CPU's path: least {cosines.min():.4f}, mean {cosines.mean():.4f}")


if __name__ == "__main__":
    main()
