"""When two records are one paper. How much that takes depends on what a mistake would cost."""

import re
from collections.abc import Callable
from enum import Enum, auto

from rapidfuzz.distance import OSA

from explorer.store.identity.comparison import REVISED, REWRITTEN, Comparison
from explorer.store.identity.fingerprint import SCHEME_NAMES, Fingerprint
from explorer.store.identity.likeness import are_siblings, match
from explorer.store.identity.titles import Likeness

_LETTERS_PER_SLIP = 12  # in a title
_LONGEST_FILLER = 30  # letters, in an abstract such as "See the full text"
_NEARLY_THE_SAME = 0.95  # of an abstract's letters
_COUNTER = re.compile(r"\D*\d+")  # an id such as 17 or ref17, which an export may deal out anew
_YEARS_BETWEEN_VERSIONS = 3
_SHARED_TITLE = 0.75


class Strictness(Enum):
    CERTAIN = auto()  # `add` merges them unasked
    EDITED = auto()  # a source has the first where it had the second, and something is unchanged
    CORRECTED = auto()  # the same, where all that told the paper has changed a little
    LIKELY = auto()  # `duplicates` proposes them, and asks `likeness` why
    ANY_VERSION = auto()  # to cite or own the one is to cite or own the other


def same_paper(first: Fingerprint, second: Fingerprint, strictness: Strictness) -> bool:
    return bool(_RULES[strictness](Comparison(first, second)))


def conflict(first: Fingerprint, second: Fingerprint) -> bool:
    """Whether the two must not come together unasked, even through a third record."""
    pair = Comparison(first, second)
    return _registered_apart(pair) or pair.same_plain_title is False


def _registered_apart(pair: Comparison) -> bool:
    return False in (pair.same_identifier("doi"), pair.same_identifier("openreview"))


def _certain(pair: Comparison) -> bool:
    """All but the id equal; or one title, with one identifier or one telling abstract."""
    is_known = pair.first.merging_keys().keys() & pair.second.stored_keys()
    return bool(is_known) and not _registered_apart(pair)


def _edited(pair: Comparison) -> bool:
    """An id alone is not enough: exports get renumbered, and another "Editorial" lands on it."""
    texts = pair.same_plain_title, pair.same_plain_abstract
    may_be_filler = len(pair.first.plain_abstract) < _LONGEST_FILLER and texts[0] is False
    evidence = bool(texts[0]) + bool(texts[1] and not may_be_filler)
    evidence += any(map(pair.same_identifier, SCHEME_NAMES))
    if _registered_apart(pair):
        return bool(pair.same_id) and evidence > 1
    if evidence != 1 or pair.same_id:
        return evidence > 0
    # One field alone agrees. That is an edit unless something else says it is another paper.
    has_other_text_and_id = False in texts and pair.same_id is False
    return False not in (pair.same_year, pair.same_authors) and not has_other_text_and_id


def _corrected(pair: Comparison) -> bool:
    if False in (pair.same_authors, *map(pair.same_identifier, SCHEME_NAMES)) or are_siblings(pair):
        return False
    titles = pair.first.plain_title, pair.second.plain_title
    slips = 1 + min(map(len, titles)) // _LETTERS_PER_SLIP
    is_respelt = all(titles) and OSA.distance(*titles, score_cutoff=slips) <= slips
    if pair.same_id and pair.same_authors and _has_telling_id(pair.first):
        is_retitled = is_respelt or _differ_in_a_word_or_a_subtitle(pair)
        return is_retitled and (pair.wording is None or pair.wording >= REWRITTEN)
    abstracts_agree = _nearly_same_abstract(pair)
    if abstracts_agree is False:
        return False
    if not any(titles):
        return bool(abstracts_agree) and (pair.same_id or pair.first.has_telling_abstract)
    if pair.same_id and (pair.same_authors or pair.same_year is not False):
        return is_respelt or pair.titles is Likeness.SAME
    # With no id to go by, one letter may be all that tells two papers, so all else must agree.
    if False in (pair.same_year, pair.same_venue, pair.same_volume, pair.same_first_page):
        return False
    is_telling = pair.same_authors or (pair.same_id is None and pair.telling_titles)
    # A letter dropped or two swapped. One for another may be "hepatitis B" for "hepatitis C".
    is_mistyped = OSA.distance(*titles) == 1 and (
        len(titles[0]) != len(titles[1]) or sorted(titles[0]) == sorted(titles[1])
    )
    return bool(is_telling) and (pair.titles is Likeness.SAME or is_mistyped)


def _differ_in_a_word_or_a_subtitle(pair: Comparison) -> bool:
    """No more, since an author's papers of one year often have similar titles."""
    if pair.titles is Likeness.UNKNOWN or pair.same_year is False:
        return False
    shorter, longer = sorted((pair.first.title.forms[0], pair.second.title.forms[0]), key=len)
    is_one_word = pair.telling_titles and OSA.distance(shorter, longer) <= 1
    return is_one_word or longer[: len(shorter)] == shorter


def _has_telling_id(record: Fingerprint) -> bool:
    """As a cite key such as smith20 is."""
    name = record.record.id.lower()
    return not _COUNTER.fullmatch(name) or record.people[0].surname[:3] in name


def _nearly_same_abstract(pair: Comparison) -> bool | None:
    ours, theirs = pair.first.plain_abstract, pair.second.plain_abstract
    if not (ours and theirs):
        return None
    same_numbers = re.findall(r"\d+", ours) == re.findall(r"\d+", theirs)
    return (
        same_numbers and OSA.normalized_similarity(ours, theirs, score_cutoff=_NEARLY_THE_SAME) > 0
    )


def _any_version(pair: Comparison) -> bool:
    """A preprint, a conference paper and the article are one work, wherever each appeared."""
    ours, theirs = pair.first, pair.second
    if pair.titles is Likeness.UNKNOWN:
        return bool(pair.same_plain_abstract)
    shares_an_author = any(one.may_be(other) for one in ours.people for other in theirs.people)
    if (ours.people and theirs.people and not shares_an_author) or are_siblings(pair):
        return False
    is_far_apart = pair.years_apart > _YEARS_BETWEEN_VERSIONS
    if pair.same_plain_title:
        differ = pair.same_identifier("doi") is False or pair.same_plain_abstract is False
        is_revised = (pair.wording or 0) >= REWRITTEN
        return pair.telling_titles or not (is_far_apart or (differ and not is_revised))
    if not shares_an_author or is_far_apart or ours.title.numbers != theirs.title.numbers:
        return False
    if (pair.wording or 0) >= REVISED:
        return True
    # "For text" and "for images" are two works: a title may gain or lose words, but not swap them.
    fewer, more = sorted((set(each.title.forms[0]) for each in (ours, theirs)), key=len)
    is_retitled = fewer <= more and len(fewer) >= _SHARED_TITLE * len(more)
    has_one_name = bool(ours.title.name) and ours.title.name == theirs.title.name
    return ours.people[0].may_be(theirs.people[0]) and (is_retitled or has_one_name)


_RULES: dict[Strictness, Callable[[Comparison], object]] = {
    Strictness.CERTAIN: _certain,
    Strictness.EDITED: _edited,
    Strictness.CORRECTED: _corrected,
    Strictness.LIKELY: match,
    Strictness.ANY_VERSION: _any_version,
}
