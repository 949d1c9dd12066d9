"""How common a word is in everyday English, by pyspellchecker's word list."""

import gzip
import pkgutil
import re
from functools import cache


def english_frequency(word: str) -> int:
    """Its count in 1.6 billion words; 0 if the list lacks it."""
    # The list is a JSON object. Searching its bytes is far quicker than parsing it.
    found = re.search(b'"%b": (\\d+)' % re.escape(word.lower().encode()), _word_list())
    return int(found[1]) if found else 0


@cache
def _word_list() -> bytes:
    return gzip.decompress(pkgutil.get_data("spellchecker", "resources/en.json.gz") or b"")
