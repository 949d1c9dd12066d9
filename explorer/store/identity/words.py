"""The words by which titles and abstracts are compared."""

from explorer.text.folding import fold_words
from explorer.text.terms import is_cjk


def words_of(text: str) -> list[str]:
    """Folded words. In scripts that have no spaces, each character counts as one."""
    words = fold_words(text)
    if text.isascii() or not any(map(is_cjk, set(text))):
        return words
    return [piece for word in words for piece in (word if any(map(is_cjk, word)) else [word])]
