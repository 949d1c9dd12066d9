"""The two operators of a typed query: "a phrase" must occur, and -word must not."""

import re
from dataclasses import dataclass, field

from explorer.errors import UsageError
from explorer.search.scope import Scope
from explorer.text.folding import readable
from explorer.text.terms import terms_of
from explorer_index.arrays import union
from explorer_index.keywords.keyword_index import KeywordIndex

MAX_CHARACTERS = 100_000
_TYPED_WORDS = 20
_OPERATOR = re.compile(
    r"""(?<!\S)(?P<minus>-)?["“](?P<phrase>[^"“”\s][^"“”]*)["”](?!\w)
    | (?<!\S)-(?P<word>\d*[^\W\d_]\S*)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Query:
    text: str  # what to look for: no quotes around phrases, and no excluded words
    is_typed: bool = False
    required: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)


def checked(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise UsageError(
            f"The query has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Give the abstract, not the whole text."
        )
    if not text.strip():
        raise UsageError(
            'The query is empty. Say what to look for: paper-explorer search "protein folding"'
        )
    return readable(text).strip()


def parse(text: str) -> Query:
    """In pasted text, quotes and dashes are only punctuation."""
    if "\n" in text or len(text.split()) >= _TYPED_WORDS:
        return Query(text)
    required: list[str] = []
    forbidden: list[str] = []

    def take(match: re.Match[str]) -> str:
        operand = match["phrase"] or match["word"]
        if not terms_of(operand).words:
            return match[0]
        is_excluded = match["minus"] or match["word"]
        (forbidden if is_excluded else required).append(operand)
        return "" if is_excluded else operand

    wanted = " ".join(_OPERATOR.sub(take, text).split())
    if not wanted:
        raise UsageError(
            f'The query only says what to leave out. Say what to look for too: "diffusion {text}"'
        )
    return Query(wanted, True, required, forbidden)


def narrowed(index: KeywordIndex, scope: Scope, query: Query, notes: list[str]) -> Scope:
    for phrase in query.required:
        rows = index.rows_with("words", terms_of(phrase).words)
        if not len(rows):
            notes.append(f'No paper has the exact words "{phrase}". Try them without the quotes.')
        scope = scope.only(rows)
    for phrase in query.forbidden:
        terms = terms_of(phrase)
        rows = index.rows_with("words", terms.words)
        if len(terms.words) == len(terms.stems) == 1:  # -image also rules out "images"
            rows = union(rows, index.rows_with("stems", terms.stems))
        scope = scope.excluding(rows)
    return scope
