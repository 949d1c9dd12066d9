"""Growth: the segments of a real library, with the limits scaled down."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import Library
from explorer.index import vector_files
from explorer.index.vector_files import Held, Span, spans_to_write
from explorer.ingest import writer
from explorer_index.arrays import normalised
from explorer_index.vectors import vector_index
from explorer_index.vectors.segment import FlatSegment
from explorer_index.vectors.vector_index import VectorIndex
from tests.made_up import checked, found, paper, papers, word

SIZE = 70_000


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(vector_index, "CLUSTERED_FROM", 200)
    monkeypatch.setattr(vector_files, "MOST_ROWS", 400)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A segment that is large enough to be clustered, its vectors, and queries near and far."""
    rng = np.random.default_rng(0)
    subjects = rng.normal(size=(300, 32))
    vectors = normalised(subjects[rng.integers(300, size=SIZE)] + rng.normal(size=(SIZE, 32)))
    folder, rows = tmp_path_factory.mktemp("index") / "segment", np.arange(SIZE) * 2 + 1
    vector_index.write_segment(folder, SIZE, lambda: [(rows, vectors)], lambda *step: None)
    assert (folder / "vectors.faiss").exists()
    queries = normalised(np.vstack([subjects[:30], rng.normal(size=(30, 32))]))
    return vector_index.open_segment(folder), FlatSegment(rows, vectors), queries


def files(library, name="*"):
    return sorted(library.path.glob(f"cache/vectors-*/{name}"))


@pytest.mark.parametrize("step", [None, 2, 100, 10_000])
def test_a_clustered_segment_finds_what_a_scan_finds(large, step):
    clustered, flat, queries = large
    among, deleted = step and flat.rows[::step], flat.rows[3::7]
    approximate, exact = (
        VectorIndex([segment], deleted).search(queries, 10, among)[1]
        for segment in (clustered, flat)
    )
    assert approximate.shape == exact.shape
    assert np.mean([np.isin(a, e).mean() for a, e in zip(approximate, exact, strict=True)]) >= 0.97
    assert not np.isin(approximate, deleted).any()
    assert among is None or np.isin(approximate, among).all()


def test_a_clustered_segment_gives_all_that_it_has(large):
    clustered, flat, queries = large
    _, rows = VectorIndex([clustered]).search(queries[:1], 2 * SIZE)
    np.testing.assert_array_equal(np.sort(rows[0]), flat.rows)
    np.testing.assert_allclose(
        clustered.vectors_at(rows[0, :9] // 2), flat.vectors_at(rows[0, :9] // 2), atol=1e-3
    )


@given(st.lists(st.integers(1, 400), min_size=1, max_size=5), st.sets(st.integers(0, 2000)))
def test_segments_and_deletions_act_as_one_matrix(sizes, deleted):
    vectors = normalised(np.random.default_rng(0).normal(size=(sum(sizes), 8)))
    rows = np.arange(len(vectors))
    parts = np.split(rows, np.cumsum(sizes)[:-1])
    index = VectorIndex([FlatSegment(p, vectors[p]) for p in parts], np.array(list(deleted), int))
    alive = rows[~np.isin(rows, list(deleted))]
    assert (len(index), index.rows().tolist()) == (len(alive), alive.tolist())
    np.testing.assert_array_equal(rows[index.has(rows)], alive)
    np.testing.assert_array_equal(index.vectors(alive[::-1]), vectors[alive[::-1]])
    np.testing.assert_array_equal(index.sample, vectors[alive[:: max(1, len(alive) // 512)]])
    best = alive[np.argsort(-vectors[alive] @ vectors[0])[:5]]
    np.testing.assert_array_equal(index.search(vectors[:1], 5)[1][0], best)


@pytest.mark.parametrize("batch", [1001, 50_000, 700_000])
def test_growth_keeps_segments_few_and_rewrites_little(batch):
    held, last, written = [], 0, 0
    while last < 3_000_000:
        after, last = held[-1].span.last if held else 0, last + batch
        for span in spans_to_write(held, Held(Span(after, last), last - after), merge=True):
            held = [one for one in held if one.span.last <= span.after]
            held.append(Held(span, span.last - span.after))
            written += span.last - span.after
        assert sum(one.alive for one in held) >= last - 1000
        assert len(held) <= 8
        assert max(one.alive for one in held) <= vector_files.MOST_ROWS
    assert written <= 16 * last


@pytest.mark.usefixtures("small_limits")
def test_the_kind_follows_the_size(library):
    library.add(papers(150))
    assert not files(library, "*.faiss")
    library.add(papers(150, 900))
    assert (len(files(library, "*.faiss")), len(files(library, "vectors.npy"))) == (2, 1)
    assert len(checked(library.path)) == 900
    assert found(library, f"{word(500)} beetles", mode="semantic", limit=1) == ["p500"]


@pytest.mark.usefixtures("small_limits")
def test_a_change_leaves_the_other_segments_alone(library):
    library.add(papers(800), [paper(n, year=1999) for n in range(800, 900)])
    before = files(library)
    library.add(papers(900, 910))
    library.remove(*(f"p{n}" for n in range(10)))
    assert files(library) == before

    library.remove(where="year=1999")
    assert set(files(library)) == {
        path for path in before if (path.parent / "vectors.faiss").exists()
    }
    assert len(checked(library.path)) == 800


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("damage", [lambda content: content[:-9], lambda content: content[::-1]])
def test_a_damaged_faiss_file_is_mended(library, damage):
    library.add(papers(250))
    library.close()
    [file] = files(library, "*.faiss")
    file.write_bytes(damage(file.read_bytes()))
    assert found(Library(library.path), f"{word(7)} beetles", mode="semantic", limit=1) == ["p7"]
    assert not file.exists()


def test_a_long_add_publishes_as_it_goes_and_merges_at_the_end(library, model, monkeypatch):
    monkeypatch.setattr(writer, "_MOST_UNPUBLISHED", 100)
    seen = set()
    model.before_embedding = lambda: seen.add(len(files(library, "rows.npy")))
    library.add(papers(900))
    assert (max(seen) > 1, len(files(library, "rows.npy"))) == (True, 1)
    assert len(checked(library.path)) == 900


def test_a_word_may_rule_out_most_of_a_library(library):
    library.add(papers(1100), paper(2000, title="Counting moths", abstract="Moths at a lamp."))
    assert [hit.paper.id for hit in library.search("counting -beetles")] == ["p2000"]
