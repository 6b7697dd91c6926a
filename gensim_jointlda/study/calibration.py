"""Corrects documents' inferred shares of topics, so that their means over any group are not shrunk.

Inference gives some of one topic's tokens to others, the more so the shorter the document, and so blurs the
differences between groups. Its confusion matrix is measured on documents simulated from the model, whose topics are
known, and is then undone. This is the adjusted count of quantification, with simulated labels.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from .._native.simulation import whole_counts
from ..common.arrays import row_shares, shares

# A simulation has this many times the real tokens, within these limits for each topic. Its own error is then about 1%.
OVERSAMPLING, FEWEST_TOKENS, MOST_TOKENS = 10, 1000, 8000
MOST_SIMULATED = 2_000_000
# A topic of which the simulation has fewer tokens than this is taken to be inferred correctly.
RIDGE_TOKENS = 20
# Undoing a confusion multiplies no difference by more than this, which is a multiple of 4.
MOST_GAIN = 12
# These three were chosen on planted corpora of 6 topics and 8 to 100 tokens, with seeds other than the benchmark's.
ANCHOR_POWER = 8
SHORT_DOCUMENT = 30
MODEL_ERROR = 0.2
BLOCK = 1 << 15


def relative_error(confused: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """The standard error that the topics' own words add to any estimate, as a part of that estimate, (topics,).

    The words were themselves learned from ambiguous tokens, and more documents of the same length do not remove that.
    """
    return MODEL_ERROR * confused / np.maximum(tokens, 1)


def calibrate(
    inferred: np.ndarray, lengths: np.ndarray, topics: np.ndarray, infer: Callable[[sparse.csr_array], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Correct one language's `inferred` shares, (documents, topics), in place. `infer` gives them for bags of words.

    They become scores, which still sum to 1 but may be negative: only their means are shares. `topics`, (topics,
    words), are the `sharpened` ones to simulate from. Documents within a factor of two in length share a correction,
    which is deterministic and does not depend on their order. Returns each topic's confused tokens, and all its tokens.
    """
    cumulative = np.cumsum(topics, axis=1, dtype=float)
    confused, tokens = np.zeros((2, len(topics)))
    classes = np.frexp(lengths)[1]
    order = np.lexsort((np.einsum("dk,k->d", inferred, np.sqrt(np.arange(len(topics), dtype=np.float32))), lengths))
    for length_class in np.unique(classes[lengths > 0]).tolist():
        rows, random = order[classes[order] == length_class], np.random.default_rng(length_class)
        counts = _topic_counts(inferred, lengths, rows, random)
        confusion = _confusion(counts, infer(_simulated(counts, cumulative, random)))
        correction = bounded_inverse(confusion).astype(inferred.dtype)
        for block in np.array_split(rows, -(-len(rows) // BLOCK)):
            inferred[block] = inferred[block] @ correction
        own = shares(counts.sum(axis=0)) * lengths[rows].sum()
        confused += own * np.abs(1 - confusion.diagonal())
        tokens += own
    return confused, tokens


def sharpened(topics: np.ndarray, sizes: np.ndarray, mean_length: float) -> np.ndarray:
    """The topics without the words that they leak to each other, (topics, words), up to a factor for each.

    Priors blur trained topics, and simulating from blurred topics would overstate the confusion. As in anchor-word
    methods, each topic's frequent and most exclusive words are taken to be its alone, and show how much it leaks.
    What leaks one way only is blur if the training documents were short, as their `mean_length` tells. Otherwise it is
    a topic of general words, which the others really use. `sizes` has the topics' tokens in training.
    """
    weights = shares(sizes + 1e-3)[:, None]
    joint = topics * weights.astype(topics.dtype)
    rates, posterior = joint.sum(axis=0), shares(joint, 0, topics.dtype)
    anchors = (posterior / posterior.max(axis=1, keepdims=True)) ** ANCHOR_POWER * (rates / rates.max()) ** 2
    flows = shares(anchors @ posterior.T) * weights
    mutual = np.minimum(flows, flows.T)
    blur = (mutual + (flows - mutual) / (1 + (mean_length / SHORT_DOCUMENT) ** 2)) / weights
    unmixing = bounded_inverse(blur + np.diag(1 - blur.sum(axis=1))).astype(topics.dtype)
    result = shares((unmixing.T @ posterior).clip(0), 0, topics.dtype) * rates
    return np.where(result.any(axis=1, keepdims=True), result, topics)


def bounded_inverse(confusion: np.ndarray) -> np.ndarray:
    """The start of the Neumann series for the inverse. It stays bounded where two topics cannot be told apart."""
    # Taking its terms four at a time needs half as many products.
    identity = np.eye(len(confusion))
    square = (identity - confusion) @ (identity - confusion)
    inverse = first_four = (2 * identity - confusion) @ (identity + square)
    fourth = square @ square
    for _ in range(MOST_GAIN // 4 - 1):
        inverse = first_four + inverse @ fourth
    return inverse


def _topic_counts(
    inferred: np.ndarray, lengths: np.ndarray, rows: np.ndarray, random: np.random.Generator
) -> sparse.csr_array:
    """Whole numbers of tokens in each topic for the documents to simulate, which resemble those in `rows`."""
    topics, real = inferred.shape[1], int(lengths[rows].sum())
    tokens = min(max(OVERSAMPLING * real, FEWEST_TOKENS * topics), MOST_TOKENS * topics, MOST_SIMULATED)
    size = min(-(-tokens * len(rows) // real), 10 * MOST_SIMULATED // topics)
    chosen = rows[((np.arange(size) + 0.5) * len(rows) / size).astype(int)]
    own = np.minimum(lengths[chosen], MOST_SIMULATED, dtype=np.int64)
    return sparse.csr_array(whole_counts(inferred, chosen, own, random.random(size)), (size, topics))


def _simulated(counts: sparse.csr_array, cumulative: np.ndarray, random: np.random.Generator) -> sparse.csr_array:
    """Bags of words with `counts` tokens of each topic. Draws are stratified, which lessens the simulation's error."""
    by_topic, words = counts.tocsc(), []
    for size, ends in zip(by_topic.sum(axis=0).tolist(), cumulative, strict=True):
        points = (np.arange(size) + random.random(size)) / max(size, 1)
        words.append(random.permutation(np.searchsorted(ends[:-1], points * ends[-1])).astype(np.int32))
    places = by_topic.indices.repeat(by_topic.data), np.concatenate(words)
    return sparse.csr_array((np.ones(len(places[0]), np.int32), places), (counts.shape[0], cumulative.shape[1]))


def _confusion(counts: sparse.csr_array, inferred: np.ndarray) -> np.ndarray:
    """The share of each topic's tokens that goes to each topic, by least squares weighted by length."""
    ridge = RIDGE_TOKENS * np.eye(counts.shape[1])
    tokens = counts.T.astype(float)
    return np.linalg.solve((tokens @ row_shares(counts)).toarray() + ridge, tokens @ inferred + ridge)
