"""When two records are likely to be one paper, by where they appeared and what they say."""

from enum import IntEnum
from typing import NamedTuple

from explorer.store.identity.comparison import COPIED, REVISED, REWRITTEN, UNRELATED, Comparison
from explorer.store.identity.fingerprint import SCHEME_NAMES
from explorer.store.identity.titles import Likeness

_TITLE_WORDS = {
    Likeness.WITHIN: "one title within the other",
    Likeness.SIMILAR: "similar titles",
}
ARTICLE_PAGES = 3  # shorter pieces, such as letters and meeting abstracts, share their pages
_YEARS_TO_PUBLISH = 5


class Strength(IntEnum):
    VERSION = 1
    DESCRIPTION = 2
    PLACE = 3


class Match(NamedTuple):
    strength: Strength
    reason: str


def match(pair: Comparison) -> Match | None:
    """Why the two are one paper, if they are."""
    if are_siblings(pair):
        return None
    if where := same_place(pair):
        return Match(Strength.PLACE, _in_words(pair, where))
    if pair.same_authors is False or appeared_apart(pair):
        return None
    if not pair.preprints and _described_alike(pair):
        where = "venue" if pair.same_venue else "year" if pair.same_year else ""
        return Match(Strength.DESCRIPTION, _in_words(pair, where))
    if _are_versions(pair):
        kind = ("two versions", "a preprint and its published version", "two preprints")
        return Match(Strength.VERSION, f"{kind[pair.preprints]}, with {_in_words(pair)}")
    return None


def contradict(pair: Comparison) -> bool:
    """Whether the two cannot be one paper, even if each matches a third record."""
    if are_siblings(pair):
        return True
    if same_place(pair):
        return False
    if appeared_apart(pair):
        return True
    if pair.wording is not None and pair.wording < UNRELATED:
        return True
    if pair.titles is not Likeness.SAME and pair.same_authors is False:
        return True
    return pair.titles in (Likeness.OTHER, Likeness.SIMILAR) and not (
        pair.preprints or (pair.wording or 0) >= REWRITTEN
    )


def are_siblings(pair: Comparison) -> bool:
    """Parts I and II, two years' reports, or a paper and a notice about it."""
    if pair.same_identifier("arxiv") or pair.same_identifier("openreview"):
        return False
    ours, theirs = pair.first.title, pair.second.title
    is_one_article = pair.shared_pages >= ARTICLE_PAGES
    if ours.notice != theirs.notice and not is_one_article:
        # One database may mark a letter as such. But a reply shares its page with the letter.
        is_one_piece = pair.same_identifier("doi") or (pair.same_first_page and pair.same_volume)
        if not is_one_piece or "reply" in (ours.notice, theirs.notice):
            return True
    renumbered = ours.numbers - theirs.numbers and theirs.numbers - ours.numbers
    return bool(renumbered) and not (is_one_article and pair.same_volume)


def _described_alike(pair: Comparison) -> bool:
    """One record exported twice, where pages are missing."""
    titles, wording = (pair.first.title, pair.second.title), pair.wording
    if wording is not None and wording < REWRITTEN:
        return False
    if pair.titles is Likeness.UNKNOWN:
        return (wording or 0) >= COPIED
    if any(title.is_generic for title in titles):
        in_one_issue = pair.same_venue and pair.same_volume and pair.same_issue
        return pair.titles is Likeness.SAME and bool(in_one_issue and pair.same_authors)
    if pair.titles is Likeness.SAME:
        return pair.telling_titles or bool(pair.same_authors) or (wording or 0) >= REVISED
    if pair.titles is Likeness.WITHIN and titles[0].numbers == titles[1].numbers:
        return bool(
            pair.telling_titles and pair.same_authors and pair.same_volume and pair.same_venue
        )
    return False


def _are_versions(pair: Comparison) -> bool:
    """A preprint and what became of it. The more the title changed, the less the abstract may."""
    titles, wording = (pair.first.title, pair.second.title), pair.wording
    if any(title.forms and title.is_generic for title in titles):
        return False
    may_be_preprint = pair.preprints or pair.first.place.is_unknown or pair.second.place.is_unknown
    if pair.titles is Likeness.UNKNOWN:
        return (wording or 0) >= COPIED
    if pair.titles is not Likeness.SAME and _may_be_sequel(pair):
        return False
    if pair.preprints and _title_suffices(pair):
        return wording is None or wording >= UNRELATED
    if wording is None:
        return False
    if pair.same_authors and may_be_preprint:
        same_name = titles[0].name and titles[0].name == titles[1].name
        return wording >= (REWRITTEN if same_name or pair.titles >= Likeness.SIMILAR else REVISED)
    if pair.preprints:
        return wording >= REVISED
    # A publisher's boilerplate is the same under quite different titles.
    return wording >= COPIED and pair.titles >= Likeness.SIMILAR


def _title_suffices(pair: Comparison) -> bool:
    if pair.titles is Likeness.SAME:
        return bool(pair.same_authors) or pair.telling_titles
    return pair.titles is Likeness.WITHIN and bool(pair.same_authors) and pair.telling_titles


def _may_be_sequel(pair: Comparison) -> bool:
    """A title that gained a number, or a preprint written after the other was published."""
    if pair.titles is Likeness.WITHIN and pair.first.title.numbers != pair.second.title.numbers:
        return True
    earlier, later = sorted((pair.first.place, pair.second.place), key=lambda p: p.year or 0)
    return bool(pair.years_apart) and later.is_preprint and not earlier.is_preprint


def _in_words(pair: Comparison, where: str = "") -> str:
    """As in "the same title, authors and pages" or "the same DOI, and similar titles"."""
    same = ["title"] * (pair.titles is Likeness.SAME) + ["authors"] * bool(pair.same_authors)
    same += [where] if where else []
    facts = [f"the same {_listed(same, ' and ')}"] if same else []
    facts += [_TITLE_WORDS[pair.titles]] if pair.titles in _TITLE_WORDS else []
    if (pair.wording or 0) >= REWRITTEN:
        facts.append(f"{pair.wording:.0%} of the abstract in common")
    return _listed(facts, ", and ")


def _listed(items: list[str], conjunction: str) -> str:
    return conjunction.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def same_place(pair: Comparison) -> str | None:
    """What pins both records to one spot in the literature: "DOI" or "pages", say."""
    shared = [name for scheme, name in SCHEME_NAMES.items() if pair.same_identifier(scheme)]
    if shared and shared[0] != "DOI" and (pair.same_authors or pair.titles is not Likeness.OTHER):
        return shared[0]
    if not shared and not _begin_on_one_page(pair):
        return None
    where = "DOI" if shared else "pages"
    is_article = pair.shared_pages >= ARTICLE_PAGES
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
        return all_else and bool(pair.same_year)
    if pair.years_apart > 1:
        return all_else and bool(pair.same_volume)
    return not pair.years_apart or bool(pair.same_volume) or pair.shared_pages > 1


def appeared_apart(pair: Comparison) -> bool:
    """As a meeting abstract and the later article do, or a conference paper and its extension."""
    if pair.preprints:
        return pair.years_apart > _YEARS_TO_PUBLISH
    places = pair.first.place, pair.second.place
    registered_twice = False in (pair.same_identifier("doi"), pair.same_identifier("pmid"))
    if registered_twice and not (pair.titles is Likeness.SAME and (pair.wording or 0) >= COPIED):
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
