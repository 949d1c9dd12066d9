"""Tells a formula that LaTeX is sure to typeset from text that only looks like one.

Titles come from strangers, and one unknown command or stray `^` stops a whole document. So this
accepts a known part of maths mode, and whatever is left is exported as plain text.
"""

import re
from collections import deque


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
    cdots dots ldots hbar mapsto ne neq notin quad bf cal it rm , ; ! % # & _
""")
DELIMITERS = _commands(r"langle rangle lceil rceil lfloor rfloor { } |") | frozenset("()[]|./")
FONTS = _commands("mathbb mathbf mathcal mathfrak mathit mathrm mathscr mathsf mathtt")
TEXT_BOXES = _commands("text textbf textit textrm textsc textsf texttt")
ARGUMENT_COUNTS = {
    **dict.fromkeys(_commands("bar dot hat tilde vec widehat widetilde overline underline"), 1),
    **dict.fromkeys(_commands("bm boldsymbol operatorname sqrt") | FONTS, 1),
    r"\frac": 2,
}

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|'+|[^ ]", re.S)
_PLAIN = re.compile(r"[A-Za-z0-9+\-*/=<>()|.,:;!?]")
_LONGEST = 300  # bounds the nesting, which TeX limits too


class _UnsafeError(Exception):
    pass


def is_safe_formula(source: str) -> bool:
    """Whether `source`, the text between two dollar signs, is sure to compile."""
    if len(source) > _LONGEST or not _braces_pair_up(source):
        return False
    try:
        _read_until("", deque([*_TOKEN.findall(source), ""]))
    except (_UnsafeError, IndexError):
        return False
    return True


def _braces_pair_up(source: str) -> bool:
    """BibTeX counts every brace, even one after a backslash."""
    depth = 0
    for character in source:
        depth += (character == "{") - (character == "}")
        if depth < 0:
            return False
    return depth == 0


def _read_until(end: str, tokens: deque[str]) -> None:
    scripts: set[str] = set()  # those of the current atom, which may have one of each
    while (token := tokens.popleft()) != end:
        if token in ("^", "_"):
            _require(token not in scripts)
            scripts.add(token)
            _read_script(tokens)
        elif token.startswith("'"):  # primes are a superscript
            _require("^" not in scripts)
            scripts.add("^")
        else:
            if token not in (r"\bf", r"\cal", r"\it", r"\rm"):  # a change of font is no new atom
                scripts.clear()
            _read_atom(token, tokens)


def _read_atom(token: str, tokens: deque[str]) -> None:
    if token == "{":
        _read_until("}", tokens)
    elif token == r"\left":
        _require(tokens.popleft() in DELIMITERS)
        _read_until(r"\right", tokens)
        _require(tokens.popleft() in DELIMITERS)
    elif token in TEXT_BOXES:
        _require(tokens.popleft() == "{")
        while (character := tokens.popleft()) != "}":
            _require(_PLAIN.fullmatch(character))
    elif token in ARGUMENT_COUNTS:
        for _ in range(ARGUMENT_COUNTS[token]):
            _read_argument(tokens)
    else:
        _require(token in GLYPHS or token in SYMBOLS or token in DELIMITERS or _PLAIN.match(token))


def _read_script(tokens: deque[str]) -> None:
    if tokens[0] in FONTS or tokens[0] in TEXT_BOXES:  # these bring braces of their own
        _read_atom(tokens.popleft(), tokens)
    else:
        _read_argument(tokens)


def _read_argument(tokens: deque[str]) -> None:
    token = tokens.popleft()
    _require(token == "{" or token in GLYPHS or _PLAIN.match(token))
    _read_atom(token, tokens)


def _require(condition: object) -> None:
    if not condition:
        raise _UnsafeError
