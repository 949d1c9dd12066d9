"""Recognises an author's name in a query, without mistaking a topic for one."""

import re
from dataclasses import dataclass

from explorer.index.snapshot import Snapshot
from explorer.store.papers import papers_at
from explorer.text.english import english_frequency
from explorer.text.folding import fold_words
from explorer_index.arrays import Rows, is_among, union
from explorer_index.keywords.keyword_index import KeywordIndex

_LONGEST_NAME = 5
_LONGEST_QUERY = 12
_PAPERS_TO_INSPECT = 20
# What people put around a name.
_FRAMING = re.compile(
    r"\b(?:(?:papers?|works?|articles?) (?:by|from|of)|et al)\b\.?|\bauthors?:|['’]s\b", re.I
)
_LINKS = frozenset({"&", "about", "and", "by", "on"})


@dataclass(frozen=True)
class Authored:
    names: str
    rows: Rows
    topic: str  # the rest of the query


def is_surname(index: KeywordIndex, word: str) -> bool:
    return bool(index.vocabulary("authors", f"{word}|"))


def find_authors(snapshot: Snapshot, text: str, notes: list[str]) -> Authored | None:
    """The names at the start or the end of a query. With several, their joint papers if any."""
    if len(text.split()) > _LONGEST_QUERY or not (
        first := _find_author(snapshot, _FRAMING.sub(" ", text).split(), notes)
    ):
        return None
    if not (others := find_authors(snapshot, first.topic, [])):
        return first
    joint = first.rows[is_among(first.rows, others.rows)]
    rows, link = (joint, "and") if len(joint) else (union(first.rows, others.rows), "or")
    return Authored(f"{first.names} {link} {others.names}", rows, others.topic)


def _find_author(snapshot: Snapshot, typed: list[str], notes: list[str]) -> Authored | None:
    """The longest name wins."""
    for length in range(min(len(typed), _LONGEST_NAME), 0, -1):
        splits = {(0, length): typed[length:], (len(typed) - length, len(typed)): typed[:-length]}
        for (start, end), rest in splits.items():
            name = " ".join(typed[start:end]).strip(",;")
            topic = " ".join(word for word in rest if word not in _LINKS)
            rows = _papers_by(snapshot.keywords, name)
            if len(rows) and not _reads_as_words(snapshot, name, len(rows), alone=not topic):
                return Authored(name, rows, topic)
            if len(rows) and not topic and length == 1:
                notes.append(
                    f'"{name}" is also an author\'s name. For that: --where authors~{name}'
                )
    return None


def _papers_by(index: KeywordIndex, name: str) -> Rows:
    """A name in full beats one that only its initials fit."""
    words = fold_words(name)
    in_full, by_initials = [], []
    for position, surname in enumerate(words):
        others = words[:position] + words[position + 1 :]
        for term, _ in index.vocabulary("authors", f"{surname}|"):
            given = term.split("|")[1:-1]
            if _fits_in_full(others, given):
                in_full.append(term)
            elif (
                len(others) == 1 and given[:1] == [others[0][0]] and _is_name_like(index, others[0])
            ):
                by_initials.append(term)
    return index.rows_with_any("authors", in_full or by_initials)


def _fits_in_full(typed: list[str], given: list[str]) -> bool:
    initials = {word[0] for word in given}
    unmatched = [word for word in typed if word not in given and word not in initials]
    # A middle initial that the record leaves out is no mismatch.
    is_extra_initial = len(unmatched) < len(typed) and all(len(word) == 1 for word in unmatched)
    return not unmatched or is_extra_initial or "".join(typed) == "".join(given)


def _is_name_like(index: KeywordIndex, word: str) -> bool:
    """Keeps "random forest" from finding R. Forest."""
    return not index.frequency(("words", word))


def _reads_as_words(snapshot: Snapshot, name: str, authored: int, alone: bool) -> bool:
    words = fold_words(name)
    mentions = snapshot.keywords.rows_with("words", words, most=authored + 1)
    if len(mentions) > authored or (not alone and len(words) == 1 and len(mentions)):
        return True  # a word, or an eponym such as "Wasserstein"
    if not alone and len(words) == 1 and english_frequency(name) and name.islower():
        return True  # "baker yeast", where no paper has the word
    if not alone and any(len(word) == 1 for word in words) and name.islower():
        return True  # "a long context"
    if not name.islower():
        return False
    in_lower_case = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    papers = papers_at(snapshot.db, mentions[:_PAPERS_TO_INSPECT]).values()
    return any(in_lower_case.search(f"{paper.title} {paper.abstract}") for paper in papers)
