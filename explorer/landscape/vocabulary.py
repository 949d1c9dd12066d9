"""Words that cannot carry a topic's name."""

from explorer.text.stopwords import ACADEMIC_WORDS, STOP_WORDS
from explorer.text.terms import stem_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They end a phrase as a comma does.
BREAKING_WORDS = STOP_WORDS | _words(
    """able according achieve achieved achieves achieving across additionally address addresses
    addressing aim aims allow allowing allows along already although always another applied
    applying around associated available based became become becomes besides best better beyond
    called cause caused causes compared comparing consider considered consistently containing
    currently demonstrate demonstrated demonstrates demonstrating describe described despite
    determine determined develop developed different due e effectively efficiently eg emerged
    employ employs enable enables enabling enhance enhanced enhances enhancing especially et al etc
    even ever every examine examined existing explore explores exploring finally find following
    found four g get give given gives having hence highly identified identify ie improve improved
    improves improving include included includes including increase increased increases
    increasingly indicate induce induced induces inhibit inhibits instead introduce introduced
    introduces investigate investigated involved involves involving known largely lead leads led
    less leverage leverages leveraging like likely made mainly make makes making many mediate
    mediated mediates meet meets named namely need needed needs never new novel now observed obtain
    obtained offer offers often one ones outperform outperforming outperforms paper particularly
    per perform performed performs play plays present presented presents previous previously
    promote promotes promising propose proposed proposes provide provided provides providing rather
    recent recently reduce reduced reduces regarding regulate regulates related remain remains
    report require required requires requiring respectively rethinking reveal revealed reveals
    revisiting several show showed showing shown shows significant significantly since specifically
    still suggest suggesting suggests termed three together toward towards two typically unlike
    unveiling use used uses using usually utilize utilizes utilizing various versus vs well widely
    without"""
)

# Fine inside a term ("diffusion models"), but a phrase made of nothing else names no subject.
_VAGUE_STEMS = frozenset(
    map(
        stem_of,
        ACADEMIC_WORDS
        | _words(
            """ability accuracy activity advance algorithm application art background baseline
            benefit capability case change complex component computational conclusion condition
            cost crucial data dataset effect efficiency efficient essential evaluation example
            factor fast feature finding function fundamental gap general goal good group higher
            impact importance important information input issue learn level loss low lower measure
            mechanism multiple number objective outcome output parameter part participant
            performance perspective practical practice process property purpose quality question
            rate real role sample scalable scale scenario set setting size solution space standard
            step strategy strong structure subject superior system test time tool total train type
            understanding unified value world year"""
        ),
    )
)


def is_vague(word: str) -> bool:
    return (
        len(word) < 2 or word in BREAKING_WORDS or word.isdigit() or stem_of(word) in _VAGUE_STEMS
    )
