import shutil

import pytest

from explorer import Library
from explorer_index import encoder
from tests.fake_model import FakeModel
from tests.web.serving import serving, shared_papers

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="package")
def shared_folder(tmp_path_factory):
    """A library with its topics and its map, which no test changes."""
    folder = tmp_path_factory.mktemp("web") / "library"
    with pytest.MonkeyPatch.context() as patch, Library(folder) as library:
        patch.setattr(encoder, "load_encoder", FakeModel().load)
        library.add(shared_papers())
        library.map()
    return folder


@pytest.fixture
def shared(shared_folder, model):
    with Library(shared_folder) as library:
        yield library


@pytest.fixture
def copy(shared_folder, library):
    """The shared library as `library`, for `cli`, or to be changed."""
    shutil.copytree(shared_folder, library.path)
    return library


@pytest.fixture(scope="package")
def server(shared_folder):
    with serving(shared_folder) as client:
        yield client


@pytest.fixture(scope="package")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium on PATH")
    sync_api.expect.set_options(timeout=20_000)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.fixture
def tab(browser):
    """Fails its test on any script error, dialog, breach of policy or request to another host."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "blob:")):
            faults.append(request.url)

    def check_message(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    with browser.new_context(viewport={"width": 1200, "height": 700}) as context:
        opened = context.new_page()
        opened.set_default_timeout(30_000)
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        opened.on("request", check_request)
        opened.on("console", check_message)
        yield opened
    assert faults == []


@pytest.fixture
def page(tab, server):
    """The page, once its map is drawn."""
    tab.goto(str(server.base_url))
    tab.wait_for_selector(".drawn")
    return tab
