import numpy as np
from gensim_jointlda._native.search import Levels, Translator
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse


def problem(seed, size, features=12):
    rng = np.random.default_rng(seed)
    queries, documents = (rng.integers(-5, 5, (n, features)).clip(0).astype(np.uint8) for n in (4, size))
    links = (rng.random((features, features)) * (rng.random((features, features)) < 0.2)).astype(np.float32)
    expected = np.einsum("qdab,ab->qd", np.minimum(queries[:, None, :, None], documents[None, :, None, :]), links)
    levels = [Levels(sparse.csr_array(matrix)) for matrix in (queries, documents, documents.T)]
    return rng, Translator(sparse.csr_array(links)), *levels, expected


@given(st.integers(0, 10**6), st.integers(1, 30))
def test_overlaps_equal_the_dense_formula(seed, size):
    rng, translator, queries, documents, _, expected = problem(seed, size)
    candidates = rng.integers(-1, size, (4, 7), dtype=np.int32)
    wanted = np.where(candidates >= 0, np.take_along_axis(expected, candidates, 1), 0)
    np.testing.assert_allclose(translator.overlaps(queries, documents, candidates), wanted, rtol=1e-5)


@given(st.integers(0, 10**6), st.integers(1, 30), st.integers(1, 12), st.sampled_from([0, 2, np.inf]))
def test_with_enough_budget_the_shortlist_is_the_best_within_the_window(seed, size, listed, window):
    rng, translator, queries, documents, postings, expected = problem(seed, size)
    scales = rng.random(size, np.float32)
    query_days, days = (rng.choice([0, 1, 2, 5, np.nan], n) for n in (4, size))
    lists, overlaps = translator.shortlist(
        queries, documents, postings, scales, query_days, days, window, 10**9, listed
    )
    np.testing.assert_array_equal(overlaps, translator.overlaps(queries, documents, lists))
    for found, scores, day in zip(lists, expected * scales, query_days, strict=True):
        allowed, found = np.flatnonzero(~(abs(days - day) > window)), found[found >= 0]
        assert len(set(found)) == len(found) and set(found) <= set(allowed)
        np.testing.assert_allclose(np.sort(scores[found]), np.sort(scores[allowed])[-listed:], rtol=1e-5)


def test_a_small_budget_goes_to_the_rare_feature():
    documents = np.zeros((50, 2), np.uint8)
    documents[:49, 0], documents[49, 1] = 4, 1
    translator = Translator(sparse.eye_array(2, dtype=np.float32, format="csr"))
    levels = (Levels(sparse.csr_array(matrix)) for matrix in (np.full((1, 2), 4, np.uint8), documents, documents.T))
    arguments = *levels, np.ones(50, np.float32), np.zeros(1), np.zeros(50), np.inf
    assert translator.shortlist(*arguments, 1, 1)[0].tolist() == [[49]]
    assert translator.shortlist(*arguments, 100, 1)[0].tolist() == [[0]]
