"""Acronyms and their long forms, as the library's own abstracts define them."""

from explorer.text.terms import terms_of
from explorer_index.keyword_index import KeywordIndex


def other_name(index: KeywordIndex, text: str) -> str | None:
    """The long form of a query that is an acronym, or the reverse, if the papers agree on one."""
    definitions = index.vocabulary("acronyms", "_".join(terms_of(text).stems) + "=")
    if not definitions:
        return None
    term, count = max(definitions, key=lambda definition: definition[1])
    agreed = 2 * count > sum(count for _, count in definitions)
    return term.partition("=")[2].replace("_", " ") if agreed else None
