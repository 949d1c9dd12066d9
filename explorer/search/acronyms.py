"""Acronyms and their long forms, as the library's own abstracts define them."""

from explorer.text.english import english_frequency
from explorer.text.terms import terms_of
from explorer_index.keywords.keyword_index import KeywordIndex

_FEWEST_DEFINING = 0.1  # of the papers that have the word


def other_name(index: KeywordIndex, text: str) -> str | None:
    """The long form of a query that is an acronym, or the reverse, if the papers agree on one."""
    stems = terms_of(text).stems
    definitions = index.vocabulary("acronyms", "_".join(stems) + "=")
    if not definitions:
        return None
    term, count = max(definitions, key=lambda definition: definition[1])
    other = term.partition("=")[2].split("_")
    [acronym] = min(stems, other, key=len)
    # One paper's PRUNE must not take over "pruning".
    is_word = count < _FEWEST_DEFINING * index.frequency(("stems", acronym)) and (
        english_frequency(acronym) or english_frequency(text)
    )
    agreed = 2 * count > sum(count for _, count in definitions)
    return " ".join(other) if agreed and not is_word else None
