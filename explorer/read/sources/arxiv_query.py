"""Turns what a user types after "arxiv:" into the search that they mean."""

import re

from explorer.errors import SourceError

_TOKEN = re.compile(r'(?:\w+:)?(?:"[^"]*"|\[[^\]]*\])|\w+:\([^()]*\)|[()]|[^\s()]+')
_SPACED_PREFIX = re.compile(r"\b((?:ti|au|abs|co|jr|cat|rn|all):) ")
_OPERATORS = ("AND", "OR", "ANDNOT")
_CATEGORY = re.compile(r"(cs|econ|eess|math|stat)\.[A-Z]{2}")
_EXAMPLE = '"arxiv:cat:cs.CL AND ti:retrieval"'


def parse_query(text: str) -> str:
    """The query with a prefix on every term and an operator between every two.

    arXiv joins bare words with OR, so the newest results for "dense retrieval" would be mostly
    about dense matter.
    """
    if not text:
        raise SourceError(f"The arXiv query is empty. Give one such as {_EXAMPLE}.")
    if re.fullmatch(r"[\d.]+(v\d*)?", text):
        raise SourceError(f"{text} is not an arXiv id. They look like 2401.12345.")
    if text.count('"') % 2 or text.count("(") != text.count(")"):
        raise SourceError(f"The arXiv query has a quote or bracket left open: {text}")
    tokens: list[str] = []
    for token in _TOKEN.findall(_SPACED_PREFIX.sub(r"\1", text)):
        follows_term = tokens and tokens[-1] not in (*_OPERATORS, "(")
        if follows_term and token not in (*_OPERATORS, ")"):
            tokens.append("AND")
        tokens.append(_with_prefix(token))
    return " ".join(tokens).replace("( ", "(").replace(" )", ")")


def _with_prefix(token: str) -> str:
    if token in (*_OPERATORS, "(", ")") or re.match(r"\w+:", token):
        return token
    return f"cat:{token}" if _CATEGORY.fullmatch(token) else f"all:{token}"
