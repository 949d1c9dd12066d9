"""Whether two records appeared in one place, or in two."""

from explorer.store.identity.comparison import COPIED, Comparison
from explorer.store.identity.titles import Likeness

ARTICLE_PAGES = 3  # shorter pieces, such as letters and meeting abstracts, share their pages
_YEARS_TO_PUBLISH = 5
_SCHEME_NAMES = {
    "arxiv": "arXiv id",
    "openreview": "OpenReview id",
    "pmid": "PubMed id",
    "doi": "DOI",
}


def same_place(pair: Comparison) -> str | None:
    """What pins both records to one spot in the literature: "DOI" or "pages", say."""
    shared = [name for scheme, name in _SCHEME_NAMES.items() if pair.same_identifier(scheme)]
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
