"""Plain text and people's names as LaTeX source that always compiles, with formulas kept."""

import re
import unicodedata

from explorer.export.formulas import GLYPHS, is_safe_formula
from explorer.export.rows import one_line

_ESCAPES = {
    **{character: "\\" + character for character in "%&#_$"},
    # Not \{ and \}, which BibTeX counts as braces that must pair up.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    **dict.fromkeys(map(chr, [*range(0x20), 0x7F]), ""),
}
_ESCAPE_TABLE = str.maketrans(_ESCAPES)
_LIGATURE = re.compile(r"([-'])(?=\1)")  # TeX would make one dash or quotation mark of the two
# Pandoc's rule, which leaves "$5 or $10" alone: no space inside the signs, and no digit after.
_FORMULA = re.compile(r"(?<!\\)\$(?! )((?:[^$\\]|\\.)++)(?<! )\$(?!\d)")
# A capital past the first letter marks an acronym or a coined name.
_CAPITALISED_WITHIN = re.compile(r"(\b[A-Za-z0-9]+?[A-Z][A-Za-z0-9]*|(?<= )[B-Z]\b)")

AFTER_FAMILY_NAME = re.compile(r"(?: (?:[A-Z]\.?){1,3}| [JS]r\.?)$")  # "Smith JA", "King Jr."
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u ",
    "\u0307": ".", "\u0308": '"', "\u030a": "r ", "\u030b": "H ", "\u030c": "v ", "\u0327": "c ",
}  # fmt: skip
_LETTERS = {
    "ł": "l", "Ł": "L", "ø": "o", "Ø": "O", "æ": "ae", "Æ": "AE", "œ": "oe", "ß": "ss", "ı": "i",
}  # fmt: skip
# What BibTeX would take for the end of a name, or reject.
_NOT_A_PERSON = re.compile(r"(?i:(?:^| )and(?: |$))|,.*,.*,|^[ ,-]|[,-]$|^others$|, [JS]r\.?$")
_WORD = re.compile(r"[^ ,]+")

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


def to_latex(text: str, *, keep_capitals: bool = False) -> str:
    """The source for a text. `keep_capitals` braces what a BibTeX style must not lower-case."""
    text = one_line(text)
    prose = _with_capitals_kept if keep_capitals else escaped
    pieces, position = [], 0
    for formula in _FORMULA.finditer(text):
        if is_safe_formula(formula[1]):
            # The braces also part two formulas, whose signs would read as $$.
            touches = text.startswith("$", formula.end())
            pieces.append(prose(text[position : formula.start()]))
            pieces.append(f"{{{formula[0]}}}" if keep_capitals or touches else formula[0])
            position = formula.end()
    return "".join(pieces) + prose(text[position:])


def escaped(text: str) -> str:
    """The source for a text that has no formulas."""
    return _LIGATURE.sub(r"\1{}", text.translate(_ESCAPE_TABLE))


def _with_capitals_kept(text: str) -> str:
    pieces = _CAPITALISED_WITHIN.split(text)
    return "".join(f"{{{p}}}" if index % 2 else escaped(p) for index, p in enumerate(pieces))


def names_to_bibtex(names: list[str]) -> str:
    """BibTeX cuts names into initials and labels byte by byte, and these survive that."""
    return " and ".join(_name(name) for name in map(one_line, names) if name)


def _name(name: str) -> str:
    if _NOT_A_PERSON.search(name) or ("," not in name and AFTER_FAMILY_NAME.search(name)):
        source = escaped(name)
        return f"{{{source}}}" if source == name and name.isascii() else _uncuttable(source)
    return _WORD.sub(lambda word: _word(word[0]), name)


def _word(word: str) -> str:
    source = escaped(word)
    letters = [letter if letter.isascii() else _as_command(letter) for letter in word]
    return "".join(letters) if source == word and all(letters) else _uncuttable(source)


def _as_command(letter: str) -> str:
    """`{\\'E}` for É, or the empty string where every LaTeX does not have one."""
    if letter in _LETTERS:
        return f"{{\\{_LETTERS[letter]}}}"
    decomposed = unicodedata.normalize("NFD", letter)
    base, accent = decomposed[0], decomposed[1:]
    if base.isascii() and base.isalpha() and accent in _ACCENTS:
        return f"{{\\{_ACCENTS[accent]}{base}}}"
    return ""


def _uncuttable(source: str) -> str:
    """A group that opens with a command counts as one letter."""
    return f"{{\\relax {source}}}"


def fallbacks_for(source: str) -> list[str]:
    """The definitions that let a bare LaTeX document get through this source.

    Each yields to what the document's own packages define, and none acts on characters in XeLaTeX
    or LuaLaTeX, which read Unicode.
    """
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
