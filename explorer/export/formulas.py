"""Tells a formula that LaTeX is sure to typeset from text that only looks like one.

Titles come from strangers, and one unknown command or stray `^` stops a whole document. So this
accepts a known part of maths mode, and whatever is left is exported as plain text.
"""

import re
from collections.abc import Container, Iterator
from itertools import accumulate, takewhile


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


# Each is one glyph, so it may follow ^ or _ without braces.
GLYPHS = _commands(r"""
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    aleph ell emptyset exists flat forall infty nabla natural neg partial prime sharp top bot
    ast bullet cap cdot circ cup dagger div land lor mp odot oplus otimes pm setminus star times
    approx equiv ge geq gg in le leq ll mid perp prec propto sim simeq subset subseteq succ supset
    gets leftarrow leftrightarrow Leftrightarrow rightarrow Rightarrow to downarrow uparrow
    vee wedge
""")
SYMBOLS = _commands(r"""
    arg cos deg det dim exp gcd inf lim ln log max min Pr sin sup tan tanh int prod sum
    cdots dots ldots hbar mapsto ne neq notin quad , ; ! % # & _
""")
FONT_CHANGES = _commands("bf cal it rm")
DELIMITERS = _commands(r"langle rangle lceil rceil lfloor rfloor { } |") | frozenset("()[]|./")
FONTS = _commands("mathbb mathbf mathcal mathfrak mathit mathrm mathscr mathsf mathtt")
TEXT_BOXES = _commands("text textbf textit textrm textsc textsf texttt")
ARGUMENT_COUNTS = {
    **dict.fromkeys(_commands("bar dot hat tilde vec widehat widetilde overline underline"), 1),
    **dict.fromkeys(_commands("bm boldsymbol operatorname sqrt") | FONTS, 1),
    r"\frac": 2,
}
_SELF_BRACING = FONTS | TEXT_BOXES  # so they too may follow ^ or _

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|'+|[^ ]", re.S)
_PLAIN = re.compile(r"[A-Za-z0-9+\-*/=<>()|.,:;!?]")
_LONGEST = 300  # bounds the nesting, which TeX limits too


def is_safe_formula(source: str) -> bool:
    """Whether `source`, the text between two dollar signs, is sure to compile."""
    # BibTeX counts every brace, even one after a backslash.
    depths = list(accumulate(((sign == "{") - (sign == "}") for sign in source), initial=0))
    tokens = iter([*_TOKEN.findall(source), ""])
    return len(source) <= _LONGEST and min(depths) == depths[-1] == 0 and _row_until("", tokens)


# Each of these takes from the tokens what it is named for, and says whether that was sound.


def _row_until(end: str, tokens: Iterator[str]) -> bool:
    scripts: set[str] = set()  # those of the current atom, which may have one of each
    for token in tokens:
        if token == end:
            return True
        is_prime = token.startswith("'")  # a superscript in itself
        if (script := "^" if is_prime else token) in ("^", "_"):
            if script in scripts or not (is_prime or _argument(tokens, _SELF_BRACING)):
                return False
            scripts.add(script)
        elif token not in FONT_CHANGES:  # which are no new atom
            scripts.clear()
            if not _atom(token, tokens):
                return False
    return False


def _atom(token: str, tokens: Iterator[str]) -> bool:
    if token == "{":
        return _row_until("}", tokens)
    if token == r"\left":
        opens = next(tokens, "") in DELIMITERS
        return opens and _row_until(r"\right", tokens) and next(tokens, "") in DELIMITERS
    if token in TEXT_BOXES:
        inside = takewhile(lambda character: character != "}", tokens)
        return next(tokens, "") == "{" and all(map(_PLAIN.fullmatch, inside))
    if token in ARGUMENT_COUNTS:
        return all(_argument(tokens) for _ in range(ARGUMENT_COUNTS[token]))
    return token in GLYPHS or token in SYMBOLS or token in DELIMITERS or bool(_PLAIN.match(token))


def _argument(tokens: Iterator[str], also: Container[str] = ()) -> bool:
    token = next(tokens, "")
    fits = token == "{" or token in GLYPHS or token in also or bool(_PLAIN.match(token))
    return fits and _atom(token, tokens)
