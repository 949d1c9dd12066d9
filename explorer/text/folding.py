"""Folding: the forms in which two texts are compared."""

import re
import unicodedata

# Only the marks of European scripts: in kana or Devanagari a mark makes another word.
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")
# Letters whose stroke or ligature Unicode does not count as an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_PUNCTUATION = re.compile(r"[\W_]+")


def fold(text: str) -> str:
    """Without letter case and accents: "Łucja Žák" becomes "lucja zak"."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))


def fold_words(text: str) -> list[str]:
    """The folded runs of letters and digits."""
    return _PUNCTUATION.sub(" ", fold(text)).split()


def squash(text: str) -> str:
    """Without case, accents, punctuation or spaces. Two texts agree if this is equal."""
    return _PUNCTUATION.sub("", fold(text))


def readable(text: str) -> str:
    """Text from a command line or a file name, which a C locale leaves as undecoded bytes."""
    if text.isascii():
        return text
    try:
        return text.encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:
        return text.encode(errors="replace").decode()
