"""docs/sources.md lists what the code knows."""

from pathlib import Path

from explorer.read.sources.identification import VENUES
from tests.read.sources.settings import SERVICES

PAGE = (Path(__file__).parents[3] / "docs/sources.md").read_text(encoding="utf-8")


def test_every_service_has_its_setting_listed():
    assert [service for service in SERVICES if f"`{service.url_setting}`" not in PAGE] == []


def test_every_conference_is_listed():
    assert [venue for venue in VENUES if f"`{venue}`" not in PAGE] == []
