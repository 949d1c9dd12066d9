"""Invented records, and ways to vary them."""

ABSTRACT = (
    "Moss cushions on old stone walls store rain water and release it slowly. We weighed four "
    "hundred cushions through two summers and found that dense ones stay damp for nine days "
    "longer than loose ones. Shade mattered less than expected. A simple model of capillary flow "
    "explains the difference, and predicts which walls will keep their mosses as summers dry."
)
REVISED = (
    "Moss cushions on old stone walls store rain water and release it slowly. We weighed six "
    "hundred cushions through three summers and found that dense ones stay damp for eight days "
    "longer than loose ones. Wind had a small effect. A simple model of capillary flow explains "
    "the difference, and suggests how masons could shelter rare species."
)
UNRELATED = (
    "Harbour seals rest on sandbanks at low tide, where kayaks often disturb them. Time-lapse "
    "cameras at eleven sites show that the animals return within an hour unless a boat lands. "
    "Signs at launching ramps halved the number of landings, at almost no cost to the wardens."
)
TITLE = "Dense moss cushions retain water on stone walls: a randomised field trial"

ARTICLE = {
    "id": "article",
    "title": TITLE,
    "authors": ["Müller, Greta", "van der Berg, Tomas", "Li, Wen-Hui"],
    "venue": "Journal of Wall Ecology",
    "year": 2021,
    "volume": "14",
    "number": "3",
    "pages": "434-444",
}
PUBLISHED = ARTICLE | {"abstract": REVISED, "doi": "10.5555/walls.14.434"}
PREPRINT = {
    "id": "preprint",
    "title": "How long do bryophytes stay damp?",
    "abstract": ABSTRACT,
    "authors": ["Greta Müller", "Tomas van der Berg"],
    "venue": "bioRxiv",
    "year": 2019,
    "doi": "10.1101/2019.05.01.123456",
}
OTHER = {"id": "seals", "title": "Kayaks and resting harbour seals", "abstract": UNRELATED}
NO_PLACE = {"volume": None, "number": None, "pages": None}


def groups(library, **options):
    return [group["papers"] for group in library.duplicates(**options).to_dict()["groups"]]


def ids(library):
    return [paper.id for paper in library.papers()]
