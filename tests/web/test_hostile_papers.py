import pytest

from tests.web.browsing import expect, place_on_map, press, search
from tests.web.serving import OWN_PAPERS

_MARKUP = "img[src=x], svg, [onerror], [onclick], [onload], [href^=javascript], math [href]"


@pytest.fixture
def hostile(shared):
    """As the library holds it, which must still be dangerous for these tests to mean anything."""
    paper = shared.show("hostile").paper
    assert "</script><script>" in paper.title
    assert paper.url == OWN_PAPERS[0]["url"]
    return paper


def test_in_the_page(page, shared, hostile):
    search(page, shared, "walrus")
    page.get_by_role("link", name=hostile.title).click()
    expect(page.locator("#paper h2")).to_have_text(hostile.title)
    expect(page.locator("#paper article math")).to_have_text("x")
    expect(page.locator("#paper article a")).to_have_count(0)
    page.mouse.move(*place_on_map(page, hostile.title))
    press(page, "More like this")
    expect(page.locator("#steering")).to_contain_text(hostile.title)
    press(page, "Decision")
    expect(page.locator("#menu")).to_contain_text(hostile.fields["decision"])
    expect(page.locator(_MARKUP)).to_have_count(0)


def test_in_the_exported_map(tab, cli, copy, hostile, tmp_path):
    file = tmp_path / "map.html"
    assert cli("map", "-o", file, "--fields", "decision").exit_code == 0
    tab.goto(file.as_uri())
    tab.get_by_role("searchbox").fill("walrus")
    tab.mouse.click(*place_on_map(tab, hostile.title))
    expect(tab.locator("#paper h2")).to_have_text(hostile.title)
    expect(tab.locator("#paper")).to_contain_text(hostile.fields["decision"])
    expect(tab.locator(f"a, {_MARKUP}")).to_have_count(0)
    expect(tab.locator("script")).to_have_count(2)
