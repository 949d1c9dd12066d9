"""Rule 1: whatever happens to the files in `cache/`, the store mends them without the model."""

import random
import shutil
from contextlib import suppress

import pytest

from explorer import ExplorerError, Library
from tests.made_up import checked, found, paper, papers, word


@pytest.fixture
def earlier(library, tmp_path):
    """A copy of `library` from before a change that was too small to need new index files."""
    library.add(papers(40))
    copy = shutil.copytree(library.path, tmp_path / "earlier")
    library.remove("p3")
    library.add(paper(40))
    return copy


def each_file_damaged(library, damage):
    """Yields a copy of the library for each kind of derived file, with one such file damaged."""
    files = [path for path in sorted(library.path.glob("cache/**/*")) if path.is_file()]
    kinds = {path.name if path.suffix in (".json", ".npy") else path.suffix: path for path in files}
    assert kinds.keys() >= {"vectors.json", "rows.npy", "vectors.npy", "meta.json", ".idx", ".del"}
    for kind, path in kinds.items():
        copy = shutil.copytree(library.path, library.path.with_name(f"damaged {kind}"))
        target = copy / path.relative_to(library.path)
        content = damage(target.read_bytes())
        target.unlink() if content is None else target.write_bytes(content)
        yield copy


def with_cache_of(other, folder):
    shutil.rmtree(folder / "cache")
    shutil.copytree(other / "cache", folder / "cache")
    return folder


DAMAGE = {
    "deleted": lambda content: None,
    "truncated": lambda content: content[: len(content) // 2],
    "replaced": lambda content: random.Random(0).randbytes(len(content)),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_lost_file_is_mended_on_opening(library, earlier, model, damage):
    expected = checked(library.path)
    model.documents.clear()
    for copy in each_file_damaged(library, damage):
        assert found(Library(copy), word(40))[0] == "p40"
        Library(copy).info()
        assert (checked(copy), model.documents) == (expected, [])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("place", [0, 0.5, 0.99], ids=["start", "middle", "end"])
def test_overwritten_bytes_are_found_by_info(library, earlier, place):
    def overwritten(content):
        start = max(4, int(len(content) * place))
        return (content[:start] + b"\x7f" * 40 + content[start + 40 :])[: len(content)]

    expected = checked(library.path)
    for copy in each_file_damaged(library, overwritten):
        # Until the checksums are checked an answer may be wrong, but it is never a crash.
        with suppress(ExplorerError):
            Library(copy).search("beetles", limit=99)
        assert Library(copy).info().healthy
        assert checked(copy) == expected


def test_a_writer_mends_too(library, earlier):
    for copy in each_file_damaged(library, DAMAGE["truncated"]):
        Library(copy).add(paper(41))
        assert len(checked(copy)) == 41


def test_each_file_may_be_rolled_back(library, earlier, tmp_path):
    expected = checked(library.path)
    for number, old in enumerate(earlier.glob("cache/**/*.json")):
        copy = shutil.copytree(library.path, tmp_path / str(number))
        shutil.copy(old, copy / old.relative_to(earlier))
        assert checked(copy) == expected


def test_a_cache_from_an_earlier_state(library, earlier):
    expected = checked(library.path)
    assert checked(with_cache_of(earlier, library.path)) == expected


def test_a_cache_from_a_later_state(library, earlier):
    expected = checked(earlier)
    library.rebuild()
    assert checked(with_cache_of(library.path, earlier)) == expected


def test_a_cache_from_a_copy_that_went_another_way(library, earlier):
    Library(earlier).remove("p4")
    Library(earlier).add(paper(50))
    library.rebuild()
    expected = checked(earlier)
    assert checked(with_cache_of(library.path, earlier)) == expected
    assert found(Library(earlier), word(50), mode="keyword") == ["p50"]


def test_a_cache_from_another_model(library, earlier):
    shutil.rmtree(earlier)
    shutil.copytree(library.path, earlier)
    library.rebuild(model="best")
    assert len(checked(with_cache_of(earlier, library.path))) == 40


def test_a_cache_from_another_library(library, tmp_path):
    library.add(papers(5))
    Library(tmp_path / "other").add(papers(10, 15))
    assert len(checked(with_cache_of(tmp_path / "other", library.path))) == 5
    assert found(library, word(2), mode="keyword") == ["p2"]


def test_a_mended_cache_is_kept(library, earlier):
    shutil.rmtree(library.path / "cache")
    checked(library.path)
    mended = sorted(library.path.glob("cache/*"))
    checked(library.path)
    assert sorted(library.path.glob("cache/*")) == mended
    assert len(mended) == 4


def test_a_moved_and_a_copied_library_go_their_own_ways(library, write_jsonl, tmp_path):
    library.add(write_jsonl(papers(3)))
    moved = library.path.rename(tmp_path / "moved")
    copied = shutil.copytree(moved, tmp_path / "copied")
    Library(moved).remove("p0")
    write_jsonl(papers(4))
    Library(copied).sync()
    assert list(checked(moved)) == ["p1", "p2"]
    assert list(checked(copied)) == ["p0", "p1", "p2", "p3"]


@pytest.mark.parametrize("mode", ["hybrid", "semantic", "keyword"])
def test_a_filter_applies_before_the_top_is_cut(library, mode):
    """Rule 5, on the base file, its deletions and its tail."""
    far = {"abstract": "One beetle, among much else that was said that day.", "year": 1999}
    library.add(papers(250), [paper(n, title=word(n), **far) for n in (300, 301)])
    library.remove("p301")
    library.add(paper(302, title=word(302), **far))
    query = "counting trapped beetles"
    assert sorted(found(library, query, where="year=1999", mode=mode, limit=2)) == ["p300", "p302"]
    with pytest.raises(ExplorerError, match="year"):
        library.search(query, where="yaer=1999", mode=mode)
