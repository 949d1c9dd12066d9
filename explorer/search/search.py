"""`search`: one box that takes a question, a topic, a name or a pasted abstract."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from explorer.errors import UsageError
from explorer.index.snapshot import Snapshot
from explorer.results import Results
from explorer.search import spelling
from explorer.search.choices import Choices
from explorer.search.named import find_authors, papers_named
from explorer.search.pipeline import Ranker
from explorer.search.question import Question, Scope
from explorer.search.words import other_name, query_words
from explorer.text.folding import readable
from explorer.text.terms import terms_of
from explorer.text.wording import command, quoted
from explorer_index.arrays import union
from explorer_index.keywords.keyword_index import KeywordIndex

_MOST_CHARACTERS = 100_000
_MOST_UNKNOWN_WORDS = 8
_TYPED_WORDS = 20
_OPERATOR = re.compile(
    r"""(?<!\S)(?P<minus>-)?["“](?P<phrase>[^"“”\s][^"“”]*)["”](?!\w)
    | (?<!\S)-(?P<word>\d*[^\W\d_]\S*)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class _Query:
    """The two operators of a typed query: "a phrase" must occur, and -word must not."""

    text: str  # what to look for: no quotes around phrases, and no excluded words
    is_typed: bool = False
    required: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)


def search(
    snapshot: Snapshot,
    text: str,
    choices: Choices,
    literal: bool = False,
    unlike: Sequence[str] = (),
) -> Results:
    text, ranker = _checked(text), Ranker(snapshot, choices, unlike)
    text, question = _understood(ranker, text, literal)
    results = ranker.answer([question])
    is_a_name = question.authored and not question.authored.topic
    if results.nothing_close and not is_a_name:
        unknown = spelling.unknown_words(snapshot.keywords, text)[:_MOST_UNKNOWN_WORDS]
        results.notes += [f"No paper has {quoted(unknown)}."] if unknown else []
    return results


def _understood(ranker: Ranker, text: str, literal: bool) -> tuple[str, Question]:
    """The words that are searched for, and all that the query turns out to ask."""
    snapshot, index, notes = ranker.snapshot, ranker.snapshot.keywords, ranker.notes
    named = papers_named(snapshot, text)
    query = _Query(text) if literal else _parsed(text)
    is_one_phrase = query.required == [query.text] and not query.forbidden
    if named and not is_one_phrase:
        query = _Query(text)  # a title's own quotes and dashes are no operators
    if authored := find_authors(snapshot, query.text, notes):
        # People put names in quotes, and no abstract has them.
        required = [phrase for phrase in query.required if phrase not in authored.names]
        query = replace(query, text=authored.topic or query.text, required=required)
    text = query.text
    if query.is_typed and not (authored and not authored.topic):
        text, slips = spelling.corrected(index, text, query.required)
        if slips:
            notes.append(f'Searched for "{text}", since no paper has {quoted(slips)}.')
            named = papers_named(snapshot, text)
    ranker.scope = _narrowed(ranker.scope, index, query, notes)
    vector = ranker.embed([text], "this query was").get(text)
    words = query_words(index, text, also=other_name(index, text))
    return text, Question(words, vector, [vector], named=named, authored=authored)


def _checked(text: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise UsageError(
            f"The query has {len(text):,} characters, and the limit is {_MOST_CHARACTERS:,}. "
            "Give the abstract, not the whole text."
        )
    if not text.strip():
        raise UsageError(
            'The query is empty. Say what to look for: paper-explorer search "protein folding"'
        )
    return readable(text).strip()


def _parsed(text: str) -> _Query:
    """In pasted text, quotes and dashes are only punctuation."""
    if "\n" in text or len(text.split()) >= _TYPED_WORDS:
        return _Query(text)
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
            "The query only says what to leave out. Say what to look for too: "
            + command("search", f"diffusion {text}")
        )
    return _Query(wanted, True, required, forbidden)


def _narrowed(scope: Scope, index: KeywordIndex, query: _Query, notes: list[str]) -> Scope:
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
