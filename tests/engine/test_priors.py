import numpy as np
import pytest
from scipy import sparse

from gensim_jointlda.engine.masks import Masks
from gensim_jointlda.engine.priors import Priors, Tallies


def test_alpha_is_recovered_from_counts_drawn_with_it():
    random, alpha = np.random.default_rng(0), np.array([0.1, 0.5, 2.0])
    counts = sparse.csr_array(random.multinomial(random.integers(5, 80, 8000), random.dirichlet(alpha, 8000)))
    priors, tallies = Priors(np.ones(3), 0.1, Masks.none(3)), Tallies.of(counts, np.zeros(1, np.int32))
    for _ in range(40):
        priors.fit_alpha(tallies)
    np.testing.assert_allclose(priors.alpha, alpha, rtol=0.06)


@pytest.mark.parametrize("normalised", [False, True])
def test_eta_is_recovered_from_counts_drawn_with_it(normalised):
    random, concepts = np.random.default_rng(0), 2000
    counts = random.multinomial(20_000, random.dirichlet(np.full(concepts, 0.04), 10)).T
    priors = Priors(np.ones(10), 1.0, Masks.none(10))
    for _ in range(30):
        u = counts.sum(axis=0, keepdims=True) / (concepts * priors.eta)
        priors.fit_eta(sparse.csr_array(counts), np.ones((concepts, 1)), u if normalised else None)
    assert priors.eta == pytest.approx(0.04, rel=0.06)
