"""Definitions that let a bare LaTeX document get through whatever a bibliography holds.

Each yields to what the document's own packages define, and none acts on characters in XeLaTeX or
LuaLaTeX, which read Unicode.
"""

import re
import unicodedata

from explorer.export.formulas import GLYPHS

# Without amsmath and its like, the nearest that LaTeX itself has.
_STAND_INS = {
    r"\bm": r"\mathbf",
    r"\boldsymbol": r"\mathbf",
    r"\mathbb": r"\mathbf",
    r"\mathfrak": r"\mathit",
    r"\mathscr": r"\mathcal",
    r"\operatorname": r"\mathrm",
    r"\text": r"\textrm",
}
_SIGNS = {"≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "∞": r"\infty", "ℓ": r"\ell", "−": "-"}
# pdfLaTeX stops at a character that it has no font for. This makes it print ? and warn.
_MISSING_CHARACTERS = tuple(
    rf"\expandafter\def\csname {handler}\endcsname#1"
    r"{?\PackageWarning{bibliography}{A character is printed as ?. XeLaTeX can print it}}"
    for handler in ("UTFviii@undefined@err", "TextSymbolUnavailable")
)
_MAY_BE_MISSING = re.compile(r"\\[A-Za-z]+|[^\x00-\x7f]")
_ALWAYS_PRESENT = frozenset("‘’“”–—…")


def fallbacks_for(source: str) -> list[str]:
    """The definitions that this LaTeX source may need."""
    needed: list[str] = []
    for token in dict.fromkeys(_MAY_BE_MISSING.findall(source)):
        if token in _STAND_INS:
            needed.append(rf"\providecommand{{{token}}}{{{_STAND_INS[token]}}}")
        elif token.isascii() or token in _ALWAYS_PRESENT:
            continue
        elif symbol := _maths_symbol(token):
            needed.append(
                rf"\expandafter\providecommand\csname u8:\detokenize{{{token}}}\endcsname"
                rf"{{\ensuremath{{{symbol}}}}}"
            )
        elif "\u0328" in unicodedata.normalize("NFD", token):  # the default font has no ogonek
            needed.append(r"\ProvideTextCommandDefault{\k}{\c}")
        else:
            needed.extend(_MISSING_CHARACTERS)
    return needed


def _maths_symbol(character: str) -> str | None:
    match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
        case ["GREEK", "SMALL" | "CAPITAL" as size, "LETTER", name]:
            command = "\\" + (name.lower() if size == "SMALL" else name.title())
            return command if command in GLYPHS else None
    return _SIGNS.get(character)
