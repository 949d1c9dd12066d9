"""From a claim's ranking to the papers that its author is shown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.hits import Candidate, hits_of
from explorer.search.versions import is_same_work, users_of
from explorer.text.names import coined_name, looks_coined
from explorer.tools.cite.citations import Suggestion
from explorer.tools.cite.cited import Cited
from explorer.tools.cite.claims import Claim

_COMMON_NAME = 0.005  # a name that more of the papers use is a term of the field, such as "RAG"
_VERSIONS_APART = 10  # in a ranking


def suggestions(
    snapshot: Snapshot,
    claim: Claim,
    best: Sequence[Candidate],
    papers: Mapping[int, Paper],
    cited: Cited,
) -> Iterator[Suggestion]:
    """Those of the `papers` that are close, or that the claim names or cites, each work once."""
    shown: list[Paper] = []
    for candidate in best:
        if (paper := papers.get(candidate.row)) is None:
            continue
        key, named = cited.keys.get(candidate.row), _is_named(snapshot, paper, claim.text)
        if not (candidate.close or named or (key and _has_word(claim.text, f"@{key}"))):
            continue
        if not any(is_same_work(paper, other) for other in shown[-_VERSIONS_APART:]):
            shown.append(paper)
            [hit] = hits_of(snapshot, [replace(candidate, close=True)], explain=False)
            is_cited = cited.has(candidate.row, paper)
            yield Suggestion(**vars(hit), cited=is_cited, key=key, _is_named=named)


def _is_named(snapshot: Snapshot, paper: Paper, text: str) -> bool:
    name = coined_name(paper.title, "" if paper.title else paper.abstract)
    if not (any(map(looks_coined, name.split())) and _has_word(text, name)):
        return False
    users = users_of(snapshot, name)
    return users is not None and len(users) <= max(3, _COMMON_NAME * snapshot.size)


def _has_word(text: str, word: str) -> bool:
    return (
        word in text and re.search(rf"(?<![\w-]){re.escape(word)}(?!\w|-[A-Z\d])", text) is not None
    )
