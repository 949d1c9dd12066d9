"""Makes docs/images/serve.png from the built-in sample. Needs Chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from explorer import Library
from explorer.ingest.sample import PAPERS_FILE

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "serve.png"
QUERY = "how to tell if an image is AI generated"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1360, "height": 780})
        page.goto(address)
        page.wait_for_selector("#map.drawn", timeout=300_000)
        page.get_by_role("searchbox").fill(QUERY)
        page.locator(".card mark").first.hover()
        page.screenshot(path=PICTURE, animations="disabled")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with Library(folder) as library:
            library.add(PAPERS_FILE)
            library.topics()
        options = ["--library", folder, "--port", "0", "--no-browser"]
        line = [sys.executable, "-m", "explorer", "serve", *options]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                photograph(server.stdout.readline().strip())
            finally:
                server.terminate()
    print(f"Wrote {PICTURE}: {PICTURE.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
