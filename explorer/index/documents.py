"""What the keyword index holds of a paper."""

from explorer.paper import Paper
from explorer.text.acronyms import definitions
from explorer.text.people import author_terms
from explorer.text.terms import terms_of

# Raise this when the terms change, so that older indexes are written anew.
TERMS_VERSION = 2

FIELDS = {
    "stems": "freq",
    "pairs": "freq",
    "title": "freq",  # its stems and pairs once more
    "words": "position",  # unstemmed, for phrases and spelling
    "authors": "basic",
    "acronyms": "basic",  # "rlhf=reinforc_learn_human_feedback", and the other way round
}


def document_of(paper: Paper) -> dict[str, str]:
    title, abstract = terms_of(paper.title), terms_of(paper.abstract)
    defined = [(short, "_".join(stems)) for short, stems in definitions(paper.abstract)]
    return {
        "stems": " ".join(title.stems + abstract.stems),
        "pairs": " ".join(title.pairs + abstract.pairs),
        "title": " ".join(title.stems + title.pairs),
        # The mark keeps a phrase from running out of the title into the abstract.
        "words": " ".join([*title.words, "|", *abstract.words]),
        "authors": " ".join(term for name in paper.authors for term in author_terms(name)),
        "acronyms": " ".join(f"{short}={long} {long}={short}" for short, long in defined),
    }
