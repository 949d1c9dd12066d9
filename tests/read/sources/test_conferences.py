"""Whole conferences, from their virtual sites and from the ACL Anthology."""

import pytest

from explorer import ExplorerError
from explorer.read.sources.services import ANTHOLOGY, VIRTUAL_SITES
from tests.read.sources.fake_services import abstract, files, title
from tests.read.sources.server import Reply

LISTING = "/static/virtual/data/iclr-2026-orals-posters.json"
ABSTRACTS = "/static/virtual/data/iclr-2026-abstracts.json"
NEXT_PAGE = "/api/miniconf/events"

COLLECTION = f"""<?xml version='1.0' encoding='UTF-8'?>
<collection id="2025.acl">
  <volume id="long">
    <meta><booktitle>Proceedings of a Meeting</booktitle><year>2025</year><venue>acl</venue></meta>
    <paper id="1">
      <title>Counting <fixed-case>B</fixed-case>eetles on Island 1</title>
      <author><first>Ada</first><last>Example</last></author>
      <abstract>{abstract(1)}</abstract>
    </paper>
    <paper id="2"><title>{title(2)}</title></paper>
  </volume>
</collection>
"""


def row(number, **changes):
    return {
        "id": number,
        "uid": f"uid{number}",
        "name": title(number),
        "abstract": abstract(number),
        "authors": [{"id": 1, "fullname": "Ada Example"}],
        "decision": "Accept (Poster)",
        "eventtype": "Poster",
        "topic": "Applications->Ecology",
        "keywords": None,
        "paper_url": f"https://openreview.net/forum?id=forum{number}",
        "virtualsite_url": f"/virtual/2026/poster/{number}",
    } | changes


def listing(rows, **changes):
    return {"count": len(rows), "next": None, "previous": None, "results": rows} | changes


@pytest.fixture
def site(serve):
    """The files of the conference's site, by path."""
    contents = {LISTING: listing([row(1), row(2), row(3)])}
    serve(files(contents), VIRTUAL_SITES["iclr"])
    return contents


def test_a_conference_has_each_oral_once(library, site):
    talk = row(2, id=902, eventtype="Oral", decision="Accept (spotlight)")
    site[LISTING] = listing([talk, row(1), row(2, decision="Accept (spotlight)")])
    report = library.add("iclr-2026")
    assert (report.added, report.merged, report.skipped) == (2, [], [])
    papers = {paper.id: paper for paper in library.papers()}
    decisions = {name: paper.fields["decision"] for name, paper in papers.items()}
    assert decisions == {"forum1": "poster", "forum2": "oral"}
    paper = papers["forum1"]
    assert (paper.title, paper.abstract, paper.authors) == (title(1), abstract(1), ["Ada Example"])
    assert (paper.venue, paper.year, paper.fields["area"]) == ("ICLR", 2026, row(1)["topic"])


def test_a_paper_outside_openreview_links_to_the_site(library, site):
    site[LISTING] = listing([row(1, paper_url=None)])
    library.add("iclr-2026")
    assert [paper.url for paper in library.papers()] == ["https://iclr.cc/virtual/2026/poster/1"]


def test_abstracts_come_from_their_own_file_once_it_exists(library, site):
    site[LISTING] = listing([row(1, abstract=None)])
    assert "no abstracts yet" in library.add("iclr-2026").skipped[0].reason
    site[ABSTRACTS] = {"1": abstract(1)}
    assert library.sync().updated == 1

    site[ABSTRACTS] = Reply(status=500)
    assert "500" in library.sync().failures[0]
    assert [paper.abstract for paper in library.papers()] == [abstract(1)]


def test_later_pages_are_asked_of_the_same_site(library, site, nowhere):
    site[LISTING] = listing([row(1)], count=2, next=f"{nowhere}{NEXT_PAGE}?offset=1")
    site[NEXT_PAGE] = listing([row(2)], count=2)
    report = library.add("iclr-2026")
    assert (report.added, report.skipped) == (2, [])


def test_sync_drops_a_withdrawn_paper(library, site):
    library.add("iclr-2026")
    site[LISTING] = listing([row(1), row(2)])
    assert library.sync().removed == 1


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (listing([row(1)], count=3), "1 of its 3 rows"),
        (listing([row(1)], count=3, next=NEXT_PAGE), "403 Forbidden"),
        (listing([row(1)], count=3, next=LISTING), "1 of its 3 rows"),
        (listing([row(1)], count=None, next=NEXT_PAGE), "stops after 1 rows"),
        (Reply(listing([row(1), row(2)]), cut_at=600, sized=False), "incomplete"),
        (listing([]), "lists no papers for ICLR 2026"),
        (Reply(status=404), "lists no papers for ICLR 2026"),
    ],
)
def test_a_short_listing_is_reported_and_drops_nothing(library, site, reply, complaint):
    library.add("iclr-2026")
    site |= {LISTING: reply, NEXT_PAGE: Reply(status=403)}
    report = library.sync()
    [skipped] = report.skipped
    assert complaint in skipped.reason
    assert report.removed == 0


def test_an_anthology_venue_survives_a_cut_download(library, serve):
    server = serve(files({"/data/xml/2025.acl.xml": COLLECTION}), ANTHOLOGY)
    server.faults = [Reply(COLLECTION, cut_at=-70, sized=False)]
    assert library.add("acl-2025").skipped == []
    assert [(paper.id, paper.title, paper.year) for paper in library.papers()] == [
        ("2025.acl-long.1", title(1), 2025),
        ("2025.acl-long.2", title(2), 2025),
    ]


def test_a_missing_collection_says_how_to_name_another(library, serve):
    serve(files({}), ANTHOLOGY)
    with pytest.raises(ExplorerError, match=r"no collection 2024\.coling.*anthology:2024\.lrec"):
        library.add("coling-2024")
