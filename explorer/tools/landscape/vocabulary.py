"""Words that cannot carry a topic's name."""

import re

from explorer.text.stopwords import ACADEMIC_WORDS, STOP_WORDS
from explorer.text.terms import stem_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They end a phrase as a comma does.
BREAKING_WORDS = STOP_WORDS | _words(
    """able according accurately achieve achieved achieves achieving across actually additionally
    address addresses addressing advanced aim aims al allow allowing allows almost along already
    although always another applied applying argue around associated attracted attracting available
    based became become becomes believe besides best better beyond broadly called cause caused
    causes challenging commonly compared comparing comprehensive consider considerable considered
    consistently contain containing contains crucial currently demonstrate demonstrated demonstrates
    demonstrating derive describe described despite determine determined develop developed different
    diverse drastically due e easily effectively efficiently eg emerged emerging employ employs
    enable enables enabling enhance enhanced enhances enhancing enormous ensure ensures especially
    estimating et etc evaluate evaluated evaluates evaluating even ever every examine examined
    exciting exhibit exhibited exhibiting exhibits exist existing exists explore explores exploring
    extensive facilitate facilitates fail fails finally find following found four g generate
    generates get give given gives greatly having hence highlight highlights highly identified
    identify ie important impressive improve improved improves improving include included includes
    including incorporate incorporates incorporating increase increased increases increasingly
    indicate induce induced induces inhibit inhibits instead interesting introduce introduced
    introduces investigate investigated involved involves involving known lack lacks largely lead
    leads learn learns led less leverage leverages leveraging like likely made mainly make makes
    making many mediate mediated mediates meet meets merely named namely need needed needs never new
    notable notably novel now numerous observed obtain obtained occur occurs offer offers often one
    ones outperform outperforming outperforms paper particularly per perform performed performs play
    plays popular potentially powerful predict predicts present presented presents previous
    previously primarily produce produces prominent promising promote promotes propose proposed
    proposes prove provide provided provides providing rather recent recently reduce reduced reduces
    regarding regulate regulates related relatively relies rely relying remain remains remarkable
    report require required requires requiring respectively rethinking reveal revealed reveals
    revisiting serve serves several show showed showing shown shows significant significantly simply
    since solve solves specifically still substantial substantially suffer suffers suggest
    suggesting suggests superior take takes termed three together toward towards two typically
    unlike unprecedented unveiling use used uses using usually utilize utilizes utilizing various
    versus vs well widely widespread without yield yields"""
)

# A word before one of these is a verb, however much it looks like the end of a term.
ARTICLES = _words("a an both how its our the their them these this whether")

_FILLERS = _words(
    "ability approach capability field framework method paradigm performance task technique"
)
_MODIFIER = re.compile(
    r"(.* )?(?!variable|chemical)(\S{3,}(able|ally|[^e]ed|ely|ible|ical|ous|tly)|\S*finite)"
    r"|(out of|\S{3,}ally) \S+"  # "out-of-sample", "differentially private"
)
# These name a subject only inside a longer term: "anomaly detection", "citation networks".
_INCOMPLETE = _words(
    "detection estimation generation matrix net network prediction recognition vector"
)

# Fine inside a term ("diffusion models"), but a phrase made of nothing else names no subject.
_VAGUE_STEMS = frozenset(
    map(
        stem_of,
        ACADEMIC_WORDS
        | _words(
            """ability accuracy activity advance algorithm alone amount application art aspect
            assumption author background baseline benefit call capability case category change class
            complex component computational conclusion condition cost crucial data dataset degree
            detail effect efficiency efficient essential evaluation example factor family fast
            feature finding form function fundamental gap general goal good group higher idea impact
            importance important information input issue iteration learn level line loss low lower
            margin matter measure mechanism multiple number objective order outcome output parameter
            part participant performance perspective point practical practice procedure process
            property purpose quality question rate real relationship role sample scalable scale
            scenario score set setting size solution source space standard state step strategy
            strength strong structure subject superior system term test time tool total train type
            understanding unified value variety version view world year"""
        ),
    )
)


def is_vague(word: str) -> bool:
    return (
        len(word) < 2 or word in BREAKING_WORDS or word.isdigit() or stem_of(word) in _VAGUE_STEMS
    )


def is_filler(word: str) -> bool:
    """Whether a phrase that ends so is usually better without its last word."""
    return word in _FILLERS


def is_cut_short(phrase: str) -> bool:
    """Whether it most likely lacks its noun, or its noun's subject."""
    return phrase in _INCOMPLETE or _MODIFIER.fullmatch(phrase) is not None
