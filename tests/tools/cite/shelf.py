"""A few invented papers, a claim that each would back, and ways to look at a report."""

MOSS = "Desert moss survives drought by curling its leaves"
BEES = "Honeybees navigate cloudy skies by polarised light"
ICE = "Glacier meltwater lubricates the bedrock in summer"

PAPERS = [
    {
        "id": "moss",
        "title": "How desert moss survives drought",
        "abstract": "We watered dry cushions. Desert moss survives drought by curling its leaves.",
        "authors": ["Ada Quill"],
        "year": 2021,
        "doi": "10.1234/moss",
    },
    {
        "id": "bees",
        "title": "SkyCompass: honeybees navigate by polarised light",
        "abstract": "Honeybees navigate under cloudy skies by the pattern of polarised light.",
        "authors": ["Bo Reed", "Cy Thorn"],
        "year": 2022,
        "url": "https://arxiv.org/abs/2201.01234",
    },
    {
        "id": "ice",
        "title": "Meltwater and the summer speed of a glacier",
        "abstract": "Glacier meltwater drains through shafts and lubricates the bedrock in summer.",
        "authors": ["Di Vale"],
        "year": 2023,
    },
    *(
        {"id": subject, "title": f"Notes on {subject}", "abstract": f"{subject} {words}."}
        for subject, words in {
            "violins": "resonate through spruce plates and varnish",
            "bridges": "sway when pedestrians fall into step",
            "sourdough": "rises as wild yeasts ferment flour",
            "pulsars": "keep time through rapid rotation",
            "ledgers": "record debts among medieval merchants",
        }.items()
    ),
]

BIB = """
@article{quill, title = {How Desert Moss Survives Drought}, author = {Quill, A.}, year = 2021}
@article{reed, title = {Another title}, journal = {arXiv preprint arXiv:2201.01234}}
@article{vale, title = {Meltwater and the summer speed of a glacier}}
"""


def cited(report):
    """Whether each paper that came up is cited, by id."""
    return {hit.paper.id: hit.cited for passage in report.passages for hit in passage.results}


def missing(report):
    return sorted(hit.paper.id for hit in report.missing)


def texts(report):
    return [passage.text for passage in report.passages]


def notes(report):
    return "\n".join(report.notes)
