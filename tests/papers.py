"""Imaginary papers for tests."""

import random

SHELF = [
    {
        "id": "moss",
        "title": "Moss growth on slate roofs",
        "abstract": "We measured moss cover on forty slate roofs. North faces held twice the moss.",
        "authors": ["Łucja Żarnowiecka", "A. B. Field"],
        "year": 2019,
        "venue": "Roof Letters",
        "doi": "10.1234/moss.1",
        "decision": "oral",
        "tags": ["plants", "buildings"],
    },
    {
        "id": "lichen",
        "title": "Lichen and moss on clay roofs",
        "abstract": "Lichen spreads over clay roofs faster than moss. Copper strips slow both.",
        "authors": ["Żarnowiecka, Łucja"],
        "year": 2021,
        "decision": "poster",
        "tags": ["plants"],
    },
    {
        "id": "tides",
        "title": "TideNet: Harbour tides from ferry logs",
        "abstract": "Ferry logs let us rebuild a century of harbour tides. Field data agree.",
        "authors": ["Müller, C."],
        "year": 2023,
        "url": "https://arxiv.org/abs/2301.01234v2",
        "decision": "poster",
    },
    {
        "id": "surge",
        "title": "Storm surges and harbour tides",
        "abstract": "Storm surges raise harbour tides by a metre. A field survey maps the floods.",
        "year": 2024,
        "decision": "reject",
    },
    {
        "id": "bread",
        "abstract": "Rye loaves go stale. We present CrumbCast, a model of bread staling.",
    },
    {
        "id": "code",
        "title": 'Is "fast" C++ faster? GPT-4.5 AND the compiler -O3 flag',
        "abstract": "We ask GPT-4.5 to rewrite C++ loops for diffusion solvers, with pre-training.",
        "year": 2025,
    },
]


def filler(count, seed=0):
    """Papers of made-up words, numbered by the field `n`."""
    rng = random.Random(seed)
    words = [
        "".join(rng.choices("bdgkpvz", k=3)) + rng.choice(["ak", "or", "un"]) for _ in range(400)
    ]
    return [
        {
            "id": f"f{n}",
            "title": " ".join(rng.choices(words, k=4)),
            "abstract": "Common " + " ".join(rng.choices(words, k=25)) + ".",
            "n": n,
        }
        for n in range(count)
    ]


def ids(hits):
    return [hit.paper.id for hit in hits]
