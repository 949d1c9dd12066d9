"""When two records are one paper, and when they cannot be. docs/duplicates.md has the same list."""

from enum import IntEnum
from typing import NamedTuple

from explorer.duplicates.comparison import Comparison
from explorer.duplicates.titles import Likeness

# Shares of wording. Two papers by one team on one subject seldom reach the second.
_COPIED = 0.75
_REVISED = 0.45
_REWRITTEN = 0.25
_UNRELATED = 0.1
_ARTICLE_PAGES = 3  # shorter pieces, such as letters and meeting abstracts, share their pages
_YEARS_TO_PUBLISH = 5
_SCHEME_NAMES = {"arxiv": "arXiv id", "openreview": "OpenReview id", "pmid": "PubMed id"}
_SCHEME_NAMES |= {"doi": "DOI"}
_TITLE_WORDS = {
    Likeness.SAME: "the same title",
    Likeness.WITHIN: "one title within the other",
    Likeness.SIMILAR: "similar titles",
}


class Strength(IntEnum):
    VERSION = 1
    DESCRIPTION = 2
    PLACE = 3


class Match(NamedTuple):
    strength: Strength
    reason: str


def match(pair: Comparison) -> Match | None:
    """Why the two are one paper, if they are."""
    if _are_siblings(pair):
        return None
    if where := _same_place(pair):
        return Match(Strength.PLACE, _in_words(pair, where))
    if pair.same_authors is False or _appeared_apart(pair):
        return None
    if not pair.preprints and _described_alike(pair):
        where = "venue" if pair.same_venue else "year" if _in_one_year(pair) else ""
        return Match(Strength.DESCRIPTION, _in_words(pair, where and f"the same {where}"))
    if _are_versions(pair):
        kind = ("two versions", "a preprint and its published version", "two preprints")
        return Match(Strength.VERSION, f"{kind[pair.preprints]}, with {_in_words(pair)}")
    return None


def contradict(pair: Comparison) -> bool:
    """Whether the two cannot be one paper, even if each matches a third record."""
    if _are_siblings(pair):
        return True
    if _same_place(pair):
        return False
    if _appeared_apart(pair):
        return True
    if pair.wording is not None and pair.wording < _UNRELATED:
        return True
    if pair.titles is not Likeness.SAME and pair.same_authors is False:
        return True
    return pair.titles in (Likeness.OTHER, Likeness.SIMILAR) and not (
        pair.preprints or (pair.wording or 0) >= _REWRITTEN
    )


def _are_siblings(pair: Comparison) -> bool:
    """Parts I and II, two years' reports, or a paper and a notice about it."""
    if pair.same_identifier("arxiv") or pair.same_identifier("openreview"):
        return False
    ours, theirs = pair.first.title, pair.second.title
    is_one_article = pair.shared_pages >= _ARTICLE_PAGES
    if ours.notice != theirs.notice and not is_one_article:
        # One database may mark a letter as such. But a reply shares its page with the letter.
        is_one_piece = pair.same_identifier("doi") or (pair.same_first_page and pair.same_volume)
        if not is_one_piece or "reply" in (ours.notice, theirs.notice):
            return True
    renumbered = ours.numbers - theirs.numbers and theirs.numbers - ours.numbers
    return bool(renumbered) and not (is_one_article and pair.same_volume)


def _same_place(pair: Comparison) -> str | None:
    """What pins both records to one spot in the literature."""
    shared = [name for scheme, name in _SCHEME_NAMES.items() if pair.same_identifier(scheme)]
    if shared and shared[0] != "DOI" and (pair.same_authors or pair.titles is not Likeness.OTHER):
        return f"the same {shared[0]}"
    if not shared and not _begin_on_one_page(pair):
        return None
    where = "the same DOI" if shared else "the same pages"
    is_article = pair.shared_pages >= _ARTICLE_PAGES
    if pair.same_authors is False:
        # A letter and its answer may have one title, one page and one DOI.
        return where if pair.titles is Likeness.SAME and is_article else None
    if pair.first.title.is_generic or pair.second.title.is_generic:
        is_sure = shared or (pair.same_venue and pair.same_identifier("doi") is None)
        return where if is_sure and pair.titles is not Likeness.OTHER else None
    if pair.titles >= Likeness.WITHIN:
        return where
    # The title may be a translation. But a whole supplement of abstracts may have one DOI.
    if not pair.same_authors or pair.same_first_page is False:
        return None
    if shared:
        return None if pair.shared_pages and not is_article else where
    is_sure = pair.titles is Likeness.SIMILAR or (pair.same_venue and pair.same_volume)
    return where if is_article and is_sure and pair.same_identifier("doi") is None else None


def _begin_on_one_page(pair: Comparison) -> bool:
    pages = pair.first.place.pages
    if not (pages and pair.same_first_page):
        return False
    if pages.first == 1 and (pair.same_venue is False or pair.same_identifier("doi") is False):
        return False
    # Some journals number the pages of each issue anew, and a column keeps its page.
    if pair.same_issue is False and not (pair.same_volume and pair.same_telling_title):
        return False
    # A wrong volume, or a year that is far out, is a slip only if all else agrees.
    all_else = bool(pair.same_venue and pair.same_telling_title and pair.shared_pages > 1)
    if pair.same_volume is False:
        return all_else and _in_one_year(pair)
    if pair.years_apart > 1:
        return all_else and bool(pair.same_volume)
    return not pair.years_apart or bool(pair.same_volume) or pair.shared_pages > 1


def _appeared_apart(pair: Comparison) -> bool:
    """As a meeting abstract and the later article do, or a conference paper and its extension."""
    if pair.preprints:
        return pair.years_apart > _YEARS_TO_PUBLISH
    places = pair.first.place, pair.second.place
    registered_twice = False in (pair.same_identifier("doi"), pair.same_identifier("pmid"))
    if registered_twice and not (pair.titles is Likeness.SAME and (pair.wording or 0) >= _COPIED):
        return True
    if pair.same_volume is False or pair.abstracts_name_other_years:
        return True
    if pair.same_issue is False or (pair.same_venue is False and not pair.same_volume):
        return True
    if pair.same_first_page is False and not (pair.same_volume and _may_be_paged_anew(pair)):
        return True
    if any(place.is_unknown for place in places):
        # With a lone author, it may be the thesis that gave an article its title.
        years = 1 if len(pair.first.people) > 1 else 0
        return pair.years_apart > (years if pair.wording is None else _YEARS_TO_PUBLISH)
    # A paper is online, or at its conference, up to a year before it is in a volume.
    is_early = len({bool(place.volume or place.pages) for place in places}) == 2
    return pair.years_apart > (1 if is_early or pair.same_volume else 0)


def _may_be_paged_anew(pair: Comparison) -> bool:
    ours, theirs = pair.first.place.pages, pair.second.place.pages
    if not (ours and theirs) or ours.is_in_supplement != theirs.is_in_supplement:
        return False
    overlap = ours.first <= theirs.last and theirs.first <= ours.last
    return pair.same_telling_title and (overlap or ours.may_be_unpaged or theirs.may_be_unpaged)


def _described_alike(pair: Comparison) -> bool:
    """One record exported twice, where pages are missing."""
    titles, wording = (pair.first.title, pair.second.title), pair.wording
    if wording is not None and wording < _REWRITTEN:
        return False
    if pair.titles is Likeness.UNKNOWN:
        return (wording or 0) >= _COPIED
    if any(title.is_generic for title in titles):
        in_one_issue = pair.same_venue and pair.same_volume and pair.same_issue
        return pair.titles is Likeness.SAME and bool(in_one_issue and pair.same_authors)
    are_telling = all(title.is_telling for title in titles)
    if pair.titles is Likeness.SAME:
        return are_telling or bool(pair.same_authors) or (wording or 0) >= _REVISED
    if pair.titles is Likeness.WITHIN and titles[0].numbers == titles[1].numbers:
        return bool(are_telling and pair.same_authors and pair.same_volume and pair.same_venue)
    return False


def _are_versions(pair: Comparison) -> bool:
    """A preprint and what became of it. The more the title changed, the less the abstract may."""
    titles, wording = (pair.first.title, pair.second.title), pair.wording
    if any(title.forms and title.is_generic for title in titles):
        return False
    may_be_preprint = pair.preprints or pair.first.place.is_unknown or pair.second.place.is_unknown
    if wording is None:
        if not (pair.preprints and pair.titles is Likeness.SAME):
            return False
        return bool(pair.same_authors) or all(title.is_telling for title in titles)
    if pair.titles is Likeness.UNKNOWN:
        return wording >= _COPIED
    if pair.titles is Likeness.SAME and pair.preprints:
        return wording >= (_UNRELATED if pair.same_authors else _REWRITTEN)
    if _may_be_sequel(pair):
        return False
    if not (pair.same_authors and may_be_preprint):
        # A publisher's boilerplate is the same under quite different titles.
        return wording >= _COPIED and pair.titles >= Likeness.SIMILAR
    same_name = titles[0].name and titles[0].name == titles[1].name
    return wording >= (_REWRITTEN if same_name or pair.titles >= Likeness.SIMILAR else _REVISED)


def _may_be_sequel(pair: Comparison) -> bool:
    """A title that gained a number, or a preprint written after the other was published."""
    if pair.titles is Likeness.WITHIN and pair.first.title.numbers != pair.second.title.numbers:
        return True
    earlier, later = sorted((pair.first.place, pair.second.place), key=lambda p: p.year or 0)
    return bool(pair.years_apart) and later.is_preprint and not earlier.is_preprint


def _in_one_year(pair: Comparison) -> bool:
    return bool(pair.first.place.year) and pair.first.place.year == pair.second.place.year


def _in_words(pair: Comparison, where: str = "") -> str:
    """As in "the same title, authors and pages" or "similar titles and the same DOI"."""
    facts = [_TITLE_WORDS.get(pair.titles), pair.same_authors and "the same authors", where]
    same = [fact.removeprefix("the same ") for fact in facts if fact and "the same " in fact]
    others = [fact for fact in facts if fact and "the same " not in fact]
    if (pair.wording or 0) >= _REWRITTEN:
        others.append(f"{pair.wording:.0%} of the abstract in common")
    *front, last = [*(f"the same {fact}" for fact in same[:1]), *same[1:], *others]
    return f"{', '.join(front)} and {last}" if front else last
