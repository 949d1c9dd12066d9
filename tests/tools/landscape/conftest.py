from importlib import import_module

import pytest
from threadpoolctl import threadpool_limits

from tests.tools.landscape.subjects import papers


@pytest.fixture(autouse=True, scope="package")
def _one_thread():
    """On so few papers, threads only spin."""
    for name in ("faiss", "sklearn.cluster"):  # the limit reaches only what is loaded
        import_module(name)
    with threadpool_limits(1):
        yield


@pytest.fixture
def field(library):
    """`library`, with eight papers on each of three subjects, saved as three topics."""
    library.add(papers(8))
    library.topics(limit=3)
    return library
