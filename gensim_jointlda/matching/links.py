"""Weighted links between the features of two languages: from the dictionary, and learned from matched documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._native.correlation import correlate

IDF_POWER = 0.45  # On each side of a link.
UNLINKED_MASS = 0.005  # What a feature with no link adds to the length of a document.
GIVEN_TRUST = 0.5  # The correlation expected of a dictionary entry,
GIVEN_DOCUMENTS = 2  # and how many documents that expectation is worth.
TOPIC_STRENGTH = 0.03
LEAST_CORRELATION = 0.25
NEAR_BEST = 0.8
MOST_NEW_LINKS = 16


class Usage(NamedTuple):
    """How one language uses each feature."""

    rate: np.ndarray  # The share of documents that hold it, smoothed.
    seen: np.ndarray  # Whether the indexed documents or the model's corpus hold it.
    documents: float  # How many documents the rates rest on.


class Links(NamedTuple):
    """`weights` is source features by target features. A document's squared length is its levels times `masses`."""

    weights: sparse.csr_array
    masses: Sequence[np.ndarray]
    rates: Sequence[np.ndarray]  # The features of an average document, in each language.


def plausible(entries: sparse.csr_array, source: Usage, target: Usage, topics: int) -> sparse.coo_array:
    """The entries and identical strings that documents can use, weakened where one side is far commoner."""
    identical = np.where(np.arange(entries.shape[0]) < topics, TOPIC_STRENGTH, 1).astype(np.float32)
    links = entries.maximum(sparse.diags_array(identical, format="csr")).tocoo()
    used = source.seen[links.row] | target.seen[links.col]
    rows, columns = links.row[used], links.col[used]
    # The smaller collection cannot tell a rare word from a very rare one.
    rates = np.maximum([source.rate[rows], target.rate[columns]], 0.5 / min(source.documents, target.documents))
    strengths = np.minimum(links.data[used], 1) * np.sqrt(rates.min(axis=0) / rates.max(axis=0))
    return sparse.coo_array((strengths, (rows, columns)), shape=links.shape)


def weighted(strengths: sparse.coo_array, source: Usage, target: Usage) -> Links:
    """Divide each feature among its links, and weigh links by the rarity of both ends."""
    (rows, columns), width = _ends(strengths), strengths.shape[0]

    def totals(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        by_row = np.bincount(rows, values * target.seen[columns], width)
        return by_row, np.bincount(columns, values * source.seen[rows], width)

    by_row, by_column = totals(strengths.data)
    shares = strengths.data / np.sqrt((by_row[rows] + 1) * (by_column[columns] + 1))
    idf = [(-np.log(usage.rate)) ** IDF_POWER for usage in (source, target)]
    weights = (shares * idf[0][rows] * idf[1][columns]).astype(np.float32)
    # A translation uses few of a word's links, so they add in squares. Similarities then have the same scale with a
    # dictionary that gives one translation and with one that gives twenty.
    linked = np.sqrt(totals(shares**2))
    masses = [((linked[side] + UNLINKED_MASS) * idf[side] ** 2).astype(np.float32) for side in (0, 1)]
    rates = [(usage.rate * usage.seen).astype(np.float32) for usage in (source, target)]
    return Links(sparse.csr_array((weights, (rows, columns)), shape=strengths.shape), masses, rates)


def learned(given: sparse.coo_array, sources: sparse.csr_array, targets: sparse.csr_array) -> sparse.coo_array:
    """Link strengths from paired documents: the correlation between holding one feature and holding the other.

    Row i of `sources` is paired with row i of `targets`. A given link moves from its own strength towards its
    correlation. A new link needs two pairs, and to be nearly the best link of both its features.
    """
    priors = sparse.csr_array((GIVEN_TRUST * given.data.astype(float), _ends(given)), shape=given.shape)
    priors.data, (strengths, rows, columns) = correlate(
        sources.T.tocsr(), targets, priors, GIVEN_DOCUMENTS, LEAST_CORRELATION, NEAR_BEST, MOST_NEW_LINKS
    )
    new = sparse.csr_array((strengths, (rows, columns)), shape=given.shape)
    best = new.maximum(priors).max(axis=0).toarray().ravel()
    new.data *= new.data >= NEAR_BEST * best[new.indices]
    return new.maximum(priors).tocoo()


def _ends(links: sparse.coo_array) -> tuple[np.ndarray, np.ndarray]:
    """As the kernels take them."""
    return links.row.astype(np.int32), links.col.astype(np.int32)
