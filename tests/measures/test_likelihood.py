import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse, stats

from gensim_jointlda.measures import completion_perplexity, log_likelihood, perplexity, split_documents

COUNTS = arrays(np.int64, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(0, 9))


@given(COUNTS)
def test_split_keeps_every_token_and_ignores_the_batch(counts):
    observed, held_out = (part.toarray() for part in split_documents(sparse.csr_matrix(counts)))
    assert (observed + held_out == counts).all() and min(observed.min(), held_out.min()) >= 0
    assert (observed.sum(axis=1) == counts.sum(axis=1) * 3 // 4).all()
    for row, expected in zip(counts, observed, strict=True):
        words = np.repeat(np.arange(len(row)), row)[::-1]  # Unsorted, a cell for each token.
        alone = sparse.csr_matrix((np.ones(len(words)), words, [0, len(words)]), shape=(1, len(row)))
        assert (split_documents(alone)[0].toarray() == expected).all()


def test_split_is_a_uniform_sample_of_tokens():
    documents = 4000
    counts = sparse.hstack([np.full((documents, 1), 4), sparse.eye(documents) * 8])
    held_out = split_documents(counts)[1][:, 0].toarray().ravel()
    expected = stats.hypergeom(12, 4, 3).pmf(range(4)) * documents
    assert stats.chisquare(np.bincount(held_out), expected).pvalue > 0.01


@given(COUNTS)
def test_log_likelihood_equals_the_dense_formula(counts):
    rng = np.random.default_rng(0)
    mixtures, topics = rng.dirichlet(np.ones(3), len(counts)), rng.dirichlet(np.ones(counts.shape[1]), 3)
    expected = (counts * np.log(mixtures @ topics)).sum(), counts.sum()
    assert log_likelihood(mixtures, topics.T, sparse.csr_matrix(counts)) == pytest.approx(expected)


def test_completion_does_not_show_inference_the_words_that_it_predicts():
    def memorise(observed):
        return (observed.toarray() + 0.5) / (15 + 0.5 * 20)

    result = completion_perplexity(memorise, np.eye(20), sparse.csr_matrix(np.ones((2, 20))))
    assert result[1] == 10
    assert perplexity(result) == pytest.approx(25 / 0.5)


def test_perplexity_weighs_parts_by_their_tokens():
    assert perplexity((-3 * np.log(2), 3), (-np.log(32), 1)) == pytest.approx(4)
    with pytest.raises(ValueError, match="no word that the model knows"):
        perplexity((0, 0))


@pytest.mark.parametrize(
    "counts, message",
    [
        (sparse.csr_matrix([[0.5, 1]]), "TF-IDF"),
        (sparse.csr_matrix([[-1, 1]]), "negative"),
        (sparse.csr_matrix([[1, 1, 1]]), r"\(1, 3\)"),
        (sparse.csr_matrix(([1], [7], [0, 1]), shape=(1, 2)), "< 2"),
    ],
)
def test_refuses_counts_before_the_kernel_reads_them(counts, message):
    with pytest.raises(ValueError, match=message):
        log_likelihood([[1]], [[0.5], [0.5]], counts)
