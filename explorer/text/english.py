"""How common a word is in everyday English, by pyspellchecker's word list."""

import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_STEP_BYTES = 1 << 15
_GZIP = 16 + zlib.MAX_WBITS


def english_frequency(word: str) -> int:
    """Its count in 1.6 billion words; 0 if the list lacks it."""
    spelt = word.lower().encode(errors="replace")
    _, found, rest = _entries_with_initial(spelt[:1]).partition(b'\n"%b": ' % spelt)
    return int(rest.partition(b"\n")[0].rstrip(b",")) if found else 0


@cache
def _entries_with_initial(initial: bytes) -> bytes:
    """The list is sorted JSON, an entry a line, so it is unpacked only so far and never parsed."""
    packed, unpacker, pieces = _packed_list(), zlib.decompressobj(_GZIP), []
    for start in range(0, len(packed), _STEP_BYTES):
        pieces.append(unpacker.decompress(packed[start : start + _STEP_BYTES]))
        reached = pieces[-1].rsplit(b"\n", 2)[1][1:2]  # the initial of the last whole entry
        if reached > initial:
            break
        if reached < initial:
            del pieces[:-1]
    return b"".join(pieces)


def _packed_list() -> bytes:
    package = find_spec("spellchecker")  # importing it would take longer than reading the list
    assert package
    assert package.origin
    return (Path(package.origin).parent / "resources" / "en.json.gz").read_bytes()
