"""Plain text as LaTeX source that always compiles, with its formulas kept."""

import re

from explorer.export.formulas import is_safe_formula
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
