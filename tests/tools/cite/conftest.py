import pytest

from tests.tools.cite.shelf import PAPERS


@pytest.fixture
def shelf(library):
    library.add(PAPERS)
    return library


@pytest.fixture
def write(tmp_path):
    """Writes a file in the draft's folder."""

    def write(name, content):
        path = tmp_path / "draft" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
