import shutil

import pytest

from explorer import Library
from explorer_index.models import encoder
from tests.fake_model import FakeModel
from tests.web.serving import serving, shared_papers

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-software-rasterizer",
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
def window():
    """One for all the tests, since Chromium takes longer to open one than most tests take."""
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium on PATH")
    sync_api.expect.set_options(timeout=40_000)
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)
        opened = browser.new_context().new_page()
        opened.set_default_timeout(60_000)
        yield opened


@pytest.fixture
def tab(window):
    """Fails its test on any script error, dialog, breach of policy or request to another host."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "blob:")):
            faults.append(request.url)

    def check_message(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    listeners = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": check_request,
        "console": check_message,
    }
    for event, listener in listeners.items():
        window.on(event, listener)
    window.set_viewport_size({"width": 1000, "height": 600})
    window.emulate_media(color_scheme="light")
    window.context.set_offline(False)
    yield window
    if window.url.startswith("http"):
        window.evaluate("localStorage.clear(); sessionStorage.clear()")
    window.goto("about:blank")
    window.unroute_all(behavior="ignoreErrors")
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def page(tab, server):
    """The page, once its map is drawn."""
    tab.goto(server.address)
    tab.wait_for_selector(".drawn")
    return tab
