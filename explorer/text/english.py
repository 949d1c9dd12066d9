"""How common a word is in everyday English, by pyspellchecker's word list."""

from contextlib import suppress
from functools import cache

from explorer_index.models.model_cache import cache_folder


def english_frequency(word: str) -> int:
    """Its count in 1.6 billion words; 0 if the list lacks it."""
    words, entry = _word_list(), f"\n{word.lower()}\t".encode(errors="replace")
    if (start := words.find(entry)) < 0:
        return 0
    return int(words[start + len(entry) : words.index(b"\n", start + len(entry))])


@cache
def _word_list() -> bytes:
    """A word and its count on each line. It is saved, as loading it takes longer than a search."""
    saved = cache_folder() / "english-words.tsv"
    with suppress(OSError):
        if (words := saved.read_bytes()).endswith(b"\n\n"):  # or its writer has not finished
            return words
    from spellchecker import SpellChecker

    lines = (f"\n{word}\t{count}" for word, count in SpellChecker().word_frequency.items())
    words = "".join([*lines, "\n\n"]).encode()
    with suppress(OSError):
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(words)
    return words
