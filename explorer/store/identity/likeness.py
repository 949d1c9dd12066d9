"""When two records are likely to be one paper, and when they cannot be."""

from enum import IntEnum
from typing import NamedTuple

from explorer.store.identity.appearance import ARTICLE_PAGES, appeared_apart, same_place
from explorer.store.identity.comparison import COPIED, REVISED, REWRITTEN, UNRELATED, Comparison
from explorer.store.identity.titles import Likeness

_TITLE_WORDS = {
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
