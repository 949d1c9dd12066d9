"""Builds a tiny random model, and says what sentence-transformers makes of some texts.

It runs as a process of its own, since torch must stay out of the one that has FAISS:

    python -m tests.explorer_index.tiny_model FOLDER REAL_MODEL REVISION
"""

import json
import sys
from pathlib import Path
from string import ascii_lowercase

PROMPTS = {"query": "zzzz zzzz zzzz zzzz ", "document": "qqqq qqqq qqqq qqqq "}
TEXTS = [
    "moss on slate roofs",
    "Ferry logs give a century of tides",
    "Rye loaves kept in damp cellars stayed soft two days longer",
]


def build(folder):
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [*ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 128}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder / "bert")
    vocabulary = {token: number for number, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary).save_pretrained(folder / "bert")
    model = SentenceTransformer(str(folder / "bert"), prompts=PROMPTS, device="cpu")
    model.save(str(folder / "whole"), create_model_card=False)
    expected = {"queries": model.encode_query(TEXTS), "documents": model.encode_document(TEXTS)}
    # An export pools over every token, so it cannot match a model that leaves its prompt out.
    model.set_pooling_include_prompt(False)
    model.save(str(folder / "promptless"), create_model_card=False)
    expected["promptless"] = model.encode_document(TEXTS)
    return expected


def real_vectors(name, revision):
    from sentence_transformers import SentenceTransformer

    from explorer_index.models.recipe import Recipe
    from explorer_index.models.worker.download import source_of

    folder = source_of(Recipe(name, revision, "", "", 512, "whole-1"), lambda _: None)
    return SentenceTransformer(str(folder), device="cpu", local_files_only=True).encode(TEXTS)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    expected = build(folder) | {"real": real_vectors(*sys.argv[2:])}
    lists = {name: vectors.tolist() for name, vectors in expected.items()}
    (folder / "expected.json").write_text(json.dumps(lists))
