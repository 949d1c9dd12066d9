import re

from explorer import Library
from tests.web.browsing import MAP, expect, expect_listed, ink_around, place_on_map, press, search
from tests.web.serving import serving

QUERY = "language models"


def test_results_come_as_you_type_with_the_match_marked(page, shared):
    expect(page.get_by_role("heading", name=f"{len(shared.papers())} papers in")).to_be_visible()
    page.keyboard.type("marmalade")
    expect_listed(page, shared.search("marmalade", limit=20))
    # The emoji before the word is one code point, and two units of a JavaScript string.
    expect(page.locator(".card mark")).to_have_text("marmalade")
    expect(page.locator(".rule")).to_have_text("Less close")

    hits = search(page, shared, "zzyzx qwfp")
    expect(page.locator("#listing .note")).to_contain_text(["Nothing is close", *hits.notes])
    press(page, "Show more")
    expect(page.locator("#listing .card")).to_have_count(60)


def test_a_slow_answer_does_not_replace_a_newer_one(page, shared):
    page.route("**/page/list", lambda route: None, times=1)  # never answered
    with page.expect_request("**/page/list"):
        page.get_by_role("searchbox").fill("walrus")
    with page.expect_event("requestfailed"):
        search(page, shared, "marmalade")


def test_steering_and_undo(page, shared):
    hits = search(page, shared, QUERY)
    liked = hits[1].paper.id
    press(page, "More like this", liked)
    expect_listed(page, like := shared.related(liked, limit=20))
    press(page, "Less like this", disliked := like[0].paper.id)
    expect_listed(page, steered := shared.related(liked, unlike=[disliked], limit=20))

    page.reload()
    expect_listed(page, steered)
    expect(page.locator("#steering li")).to_contain_text([hits[1].paper.title, like[0].paper.title])
    press(page, "Undo")
    expect_listed(page, like)
    press(page, "Undo")
    expect_listed(page, hits)

    press(page, "Less like this", first := hits[0].paper.id)
    expect(page.locator(f'.card[data-id="{first}"]')).to_have_count(0)
    press(page, "Remove this step")
    expect_listed(page, hits)


def test_a_note_that_only_informs_does_not_look_like_a_warning(page, shared):
    def colour_of(text):
        note = page.locator("#listing .note", has_text=text)
        return note.evaluate("note => getComputedStyle(note).backgroundColor")

    search(page, shared, "zzyzx qwfp")
    warning = colour_of("Nothing is close")
    press(page, "More like this", search(page, shared, QUERY)[0].paper.id)
    assert colour_of("Decisions of the") != warning


def test_filters_with_counts(page, shared):
    orals = shared.papers(where="decision=oral")
    press(page, "Decision")
    expect(page.locator("#menu label", has_text="oral")).to_have_text(f"oral{len(orals)}")
    page.get_by_role("checkbox", name="oral").check()
    expect_listed(page, orals[:20])
    expect(page.get_by_role("checkbox", name="poster")).to_be_visible()
    expect(page.locator("#applied")).to_contain_text(f"Decision: oral{len(orals)} of")
    page.keyboard.press("Escape")
    search(page, shared, QUERY, where="decision=oral")

    press(page, "Other")
    page.keyboard.type("yaer>2000\n")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean year?")
    press(page, "Remove filter yaer>2000")
    press(page, "Other")
    page.keyboard.type("year<2000\n")
    press(page, "Clear the filters")
    expect_listed(page, shared.search(QUERY, limit=20))


def test_a_paper_has_its_maths_its_neighbours_and_why(page, shared):
    search(page, shared, "marmalade")
    page.get_by_role("link", name="Sorting marmalade").click()
    expect(page.locator(".abstract math mfrac")).to_have_text("α2")
    expect(page.locator(".abstract")).to_contain_text("from $5 to $10")
    neighbours = shared.related("maths", limit=6)
    expect_listed(page, neighbours, "#paper")
    closest = shared.compare("maths", neighbours[0].paper.id).sentences[0]
    expect(page.locator(".why").first).to_contain_text(closest.second)


def test_back_forward_and_bookmarks(page, shared):
    page.keyboard.type("language", delay=120)
    hits = search(page, shared, QUERY)
    page.locator(".card h3 a").first.click()
    expect(page.locator("#paper h2")).to_have_text(hits[0].paper.title)
    bookmark = page.url

    page.go_back()
    expect(page.locator("#paper")).to_be_hidden()
    expect(page.locator("#listing .card h3 a").first).to_be_focused()
    page.go_back()  # all of the typing is one step
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_forward()
    expect_listed(page, hits)

    page.goto("about:blank")
    page.goto(bookmark)
    expect(page.locator("#paper h2")).to_have_text(hits[0].paper.title)
    expect(page.get_by_role("searchbox")).to_have_value(QUERY)


def test_the_keyboard_alone(page, shared):
    page.keyboard.type(QUERY)
    expect_listed(page, hits := shared.search(QUERY, limit=20))
    for key in ("ArrowDown", "j", "x", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#paper h2")).to_be_focused()
    expect(page.locator("#paper h2")).to_have_text(hits[1].paper.title)
    expect(page.locator("#picked-count")).to_have_text("1")
    page.keyboard.press("Escape")
    page.keyboard.press("m")
    expect_listed(page, shared.related(hits[1].paper.id, limit=20))
    expect(page.locator("#listing .card h3 a").first).to_be_focused()
    page.keyboard.press("u")
    expect_listed(page, hits)
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()

    page.locator(MAP).press("+")
    title = page.locator(".map-tip").evaluate("tip => tip.firstChild.data")
    page.keyboard.press("Enter")
    expect(page.locator("#paper h2")).to_have_text(title)


def test_hits_light_up_and_a_point_opens_its_paper(page, shared):
    place = place_on_map(page, "Ferry departure")
    unlit = ink_around(page, place)
    search(page, shared, "ferry tides")
    assert ink_around(page, place) != unlit
    page.mouse.click(*place)
    expect(page.locator("#paper h2")).to_contain_text("Ferry departure logs")


def test_a_topic_on_the_map_becomes_a_filter(page, shared):
    topic = shared.topics()[0]
    page.mouse.click(*place_on_map(page, f"{topic.name}Click to see"))
    expect_listed(page, shared.papers(where=f"topic={topic.id}", limit=20))
    expect(page.locator("#applied")).to_contain_text(f"Topic: {topic.name}")


def test_a_region_becomes_a_filter_and_its_shape_a_bookmark(page, shared):
    inside, box = place_on_map(page, "Ferry departure"), page.locator(MAP).bounding_box()
    press(page, "Select a region")
    page.mouse.move(inside[0] - 30, box["y"] + 1)
    page.mouse.down()
    for across, down in ((30, 1), (30, box["height"] - 1), (-30, box["height"] - 1)):
        page.mouse.move(inside[0] + across, box["y"] + down, steps=12)
    with page.expect_request("**/page/list") as sent:
        page.mouse.up()
    ids = sent.value.post_data_json["region"]

    xs = {point.id: point.x for point in shared.map().points}
    least, most = min(map(xs.get, ids)), max(map(xs.get, ids))
    assert "untitled" in ids
    assert len(ids) < len(xs)
    assert set(ids) == {name for name, x in xs.items() if least <= x <= most}
    assert re.search(r"#region=[-\d._e]+$", page.url)
    page.reload()
    search(page, shared, QUERY, where=[f"id={name}" for name in ids])


def test_topics_filter_even_where_they_cannot_be_saved(tab, server, shared):
    def unsaved(route):
        status = route.fetch().json()
        status.get("map", {})["areTopicsSaved"] = False
        route.fulfill(json=status)

    topic = shared.topics()[0]
    tab.route("**/page/map", unsaved)
    tab.goto(server.address)
    tab.wait_for_selector(".drawn")
    with tab.expect_request("**/page/list") as sent:
        tab.locator(".welcome button").first.click()
    assert sent.value.post_data_json["where"] == []
    assert set(sent.value.post_data_json["region"]) == set(topic.papers)


def test_the_page_works_while_the_map_is_computed_or_has_failed(tab, server, shared):
    status = {"progress": {"task": "Laying out the map", "done": 3, "total": 9}}
    tab.route("**/page/map", lambda route: route.fulfill(json=status))
    tab.goto(server.address)
    expect(tab.get_by_role("progressbar")).to_have_attribute("value", "3")
    search(tab, shared, QUERY)

    status = {"problem": "The disk is full."}
    expect(tab.get_by_role("alert")).to_contain_text("The disk is full.")
    tab.unroute("**/page/map")
    press(tab, "Try again")
    expect(tab.locator(MAP)).to_be_visible()


def test_what_is_only_sampled_of_a_large_library_is_said(tab, server):
    def as_if_large(route):
        answer = route.fetch().json()
        if answer.get("map"):
            answer["map"]["notes"] = ["The map shows a sample."]
        elif answer.get("passing"):
            answer |= {"count": 900_000, "notes": ["The counts are estimates."]}
        route.fulfill(json=answer)

    tab.route(re.compile("/page/(map|facets)$"), as_if_large)
    tab.goto(f"{server.address}#where=year%3D2025")
    expect(tab.locator("#map-status")).to_have_text("The map shows a sample.")
    expect(tab.locator("#applied .count")).to_contain_text("900,000 of")
    tab.locator("#facets button").first.click()
    expect(tab.locator("#menu .note")).to_have_text("The counts are estimates.")


def test_a_stopped_server_is_said_to_be_stopped(page, shared):
    page.route("**/page/list", lambda route: route.abort(), times=1)
    page.get_by_role("searchbox").fill(QUERY)
    expect(page.get_by_role("alert")).to_contain_text("start it again")
    press(page, "Try again")
    expect_listed(page, shared.search(QUERY, limit=20))


def test_picked_papers_are_exported_and_read_back(page, shared, tmp_path):
    press(page, "Picked")
    expect(page.get_by_role("heading", name="No papers picked")).to_be_visible()
    picked = [hit.paper for hit in search(page, shared, QUERY)[2:0:-1]]
    for paper in picked:
        press(page, "Pick", paper.id)
    page.reload()
    page.locator("#to-picked").click()
    expect_listed(page, picked, "#picked")

    for name in ("BibTeX", "RIS", "CSV"):
        with page.expect_download() as download:
            press(page, f"Export {name}")
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        with Library(tmp_path / name) as other:
            other.add(file)
            assert [paper.title for paper in other.papers()] == [paper.title for paper in picked]

    press(page, "Clear")
    press(page, "Undo clearing")
    expect_listed(page, picked, "#picked")


def test_a_pasted_draft_gets_its_report(page, shared):
    paper = shared.papers(limit=1)[0]
    draft = (
        "Contrastive decoding can distil a synthetic dataset that makes a model less toxic.\n\n"
        "Our grandmother knitted woollen socks beside the stove all winter."
    )
    report = shared.cite(text=draft)
    assert paper.id in [hit.paper.id for hit in report.missing]
    press(page, "Check a draft")
    page.get_by_label("Your draft").fill(draft)
    press(page, "Find papers to cite")
    expect_listed(page, report.missing, "#report > .cards")
    expect(page.locator(".passage")).to_have_count(len(report.passages))
    expect(page.locator(".passage .badge").first).to_have_text("Not cited")
    page.reload()
    expect(page.get_by_label("Your draft")).to_have_value(draft)


def test_at_phone_width_in_the_dark(page, shared):
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme="dark")
    search(page, shared, "walrus")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
    assert page.locator("#results").evaluate("list => list.scrollWidth") <= 360
    expect(page.locator(MAP)).to_be_hidden()
    page.get_by_role("button", name="Map", exact=True).click()
    page.mouse.click(*place_on_map(page, "Walrus"))
    expect(page.locator("#paper h2")).to_be_visible()
    press(page, "Back")
    expect(page.locator(MAP)).to_be_visible()


def test_the_page_catches_up_with_another_process(tab, copy):
    with serving(copy.path) as server:
        tab.goto(f"{server.address}#q=marmalade")
        tab.wait_for_selector(".drawn")
        copy.remove("maths")
        copy.add([{"id": "new", "title": "Marmalade from quinces"}])
        tab.evaluate("dispatchEvent(new Event('focus'))")
        expect_listed(tab, copy.search("marmalade", limit=20))
        expect(tab.locator('[data-id="new"] .swatch')).to_have_attribute("title", re.compile("."))
