"""Folding: the forms in which two texts are compared."""

import re
import unicodedata

# Letters whose stroke or ligature Unicode does not count as an accent.
_PLAIN_LETTERS = {
    "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th",
}  # fmt: skip
# Only the marks of European scripts: in kana or Devanagari a mark makes another word.
_ORNAMENT = re.compile(f"[\u0300-\u036f\u00ad{''.join(_PLAIN_LETTERS)}]")
_ASCII_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
_PUNCTUATION = re.compile(r"[\W_]+")


def fold(text: str) -> str:
    """Without letter case and accents: "Łucja Žák" becomes "lucja zak"."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    bare = _ORNAMENT.sub(lambda found: _PLAIN_LETTERS.get(found[0], ""), decomposed)
    return unicodedata.normalize("NFC", bare)


def fold_words(text: str) -> list[str]:
    """The folded runs of letters and digits."""
    return _PUNCTUATION.sub(" ", fold(text)).split()


def squash(text: str) -> str:
    """Without case, accents, punctuation or spaces. Two texts agree if this is equal."""
    # Deleting bytes is many times quicker than a pattern that stops at every space.
    rest = fold(text).encode(errors="ignore").translate(None, _ASCII_PUNCTUATION).decode()
    return rest if rest.isascii() else _PUNCTUATION.sub("", rest)


def readable(text: str) -> str:
    """Text from a command line or a file name, which a C locale leaves as undecoded bytes."""
    if text.isascii():
        return text
    undecoded = re.sub("[\ud800-\udc7f\udd00-\udfff]", "?", text)  # these stand for no byte
    return undecoded.encode(errors="surrogateescape").decode(errors="replace")
