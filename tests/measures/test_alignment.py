import numpy as np
import pytest
from scipy.spatial.distance import cdist

from gensim_jointlda.measures import alignment, shared_mass, translation_retrieval


@pytest.mark.parametrize(
    "counts, expected", [([[1, 10], [3, 30]], 1), ([[5, 0], [0, 9]], 0), ([[3, 1, 2], [1, 3, 2]], 0.5)]
)
def test_shared_mass_ignores_the_sizes_of_the_languages(counts, expected):
    assert shared_mass(counts) == pytest.approx(expected)


def test_retrieval_ranks_by_hellinger_distance_across_blocks(monkeypatch):
    monkeypatch.setattr(alignment, "TILE", 16)
    rng = np.random.default_rng(0)
    candidates = rng.dirichlet(np.ones(6), 90)
    queries = 0.6 * candidates[:70] + 0.4 * rng.dirichlet(np.ones(6), 70)
    ranks = cdist(np.sqrt(queries), np.sqrt(candidates)).argsort().argsort().diagonal() + 1
    expected = (ranks == 1).mean(), (ranks <= 5).mean(), (1 / ranks).mean()
    assert 0 < expected[0] < expected[1] < 1
    assert translation_retrieval(queries, candidates * 3) == pytest.approx(expected)


def test_equal_mixtures_earn_chance():
    same = np.full((20, 7), 1 / 7)
    assert translation_retrieval(same, same) == pytest.approx((1 / 20, 5 / 20, np.mean(1 / np.arange(1, 21))))


def test_tells_apart_what_single_precision_cannot():
    close = np.array([[0.5, 0.5], [0.50001, 0.49999], [0.50002, 0.49998]])
    assert translation_retrieval(close, close).first == 1
    assert translation_retrieval(close[:1], close[::-1]).reciprocal_rank == pytest.approx(1 / 3)


def test_every_query_needs_a_candidate():
    with pytest.raises(ValueError, match="each with a candidate"):
        translation_retrieval(np.eye(3), np.eye(3)[:2])
