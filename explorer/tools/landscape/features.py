"""What papers are grouped and laid out by: their vectors, joined with their words.

The model blurs rare terms of art, which are often what tells two subjects apart.
"""

from collections.abc import Sequence

import faiss
import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer.paper import Paper
from explorer.store.sampling import sample
from explorer.text.terms import terms_of
from explorer_index.arrays import Floats, Rows, normalised

_WORD_DIMENSIONS = 100
_WORD_SHARE = 0.4
_FULL_WEIGHT_FROM = 500  # among fewer papers, shared words are more often chance
_MOST_FITTED = 10_000


def joint_features(vectors: Floats, papers: Sequence[Paper]) -> Floats:
    """One unit row a paper."""
    meaning = _centred(vectors)
    if (words := _word_features(papers)) is None:
        return meaning
    share = _WORD_SHARE * min(1, len(papers) / _FULL_WEIGHT_FROM)
    return normalised(np.hstack([meaning * (1 - share) ** 0.5, _centred(words) * share**0.5]))


def nearest(queries: Floats, among: Floats, count: int) -> tuple[Floats, Rows]:
    """For each query, the cosines and positions of its nearest rows: `count`, or all there are."""
    cosines, positions = faiss.knn(
        queries, among, min(count, len(among)), faiss.METRIC_INNER_PRODUCT
    )
    return cosines, positions


def circle_means(known: Floats, neighbours: Rows) -> Floats:
    """For each row of `neighbours`, the mean of those rows of `known`."""
    total = np.zeros((len(neighbours), known.shape[1]), dtype=np.float32)
    for column in neighbours.T:  # all at once would take gigabytes
        total += known[column] / neighbours.shape[1]
    return total


def principal_axes(centred: Floats, count: int) -> Floats:
    """The directions in which the rows vary most, one a column, the chief first."""
    axes: Floats = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    return axes


def sample_of(count: int, most: int) -> Rows:
    """Up to `most` positions, ascending, and the same each time."""
    return sample(np.arange(count), most)


def _word_features(papers: Sequence[Paper]) -> Floats | None:
    """Latent semantic analysis of stems and their pairs. None if too few words are shared."""
    weigher = TfidfVectorizer(
        analyzer=_terms, min_df=3, max_df=0.5, sublinear_tf=True, dtype=np.float32
    )
    try:
        weights = weigher.fit_transform(papers[i] for i in sample_of(len(papers), _MOST_FITTED))
    except ValueError:  # no term is both shared and telling
        return None
    if (dimensions := min(_WORD_DIMENSIONS, min(weights.shape) - 1)) < 2:
        return None
    with np.errstate(invalid="ignore"):
        axes = TruncatedSVD(dimensions, random_state=0).fit(weights)
    if len(papers) > _MOST_FITTED:
        known = weigher.vocabulary_.__contains__  # it passes over unknown terms slowly
        weigher.set_params(analyzer=lambda paper: filter(known, _terms(paper)))
        weights = weigher.transform(papers)
    words: Floats = axes.transform(weights)
    return words


def _terms(paper: Paper) -> list[str]:
    terms = terms_of(f"{paper.title}. {paper.title}. {paper.abstract}")
    return terms.stems + terms.pairs


def _centred(rows: Floats) -> Floats:
    """What all the papers share says nothing about any of them."""
    return normalised(rows - rows.mean(axis=0))
