"""Describes each term of a language by the company it keeps, in a few dozen numbers."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._native.contexts import cooccur
from ...arrays.bags import Bags
from ...common.arrays import row_blocks, scaled_rows
from ...common.threads import on_threads
from ..lexicon import Lexicon

DIMENSIONS = 64
CONTEXT_TERMS = 2000
# The terms in this many documents give the main components, within these bounds. Rarer ones add only noise.
BASIS_DOCUMENTS, FEWEST_BASIS_TERMS, BASIS_TERMS = 10, 1200, 6000
MOST_TERMS = 100_000
FEWEST_DOCUMENTS = 2
BLOCK_CELLS = 1 << 17
SMOOTHING_TERMS = 100
POWER_STEPS = 1
# A language is read from at most this many (document, word) pairs, and this many co-occurrences.
MOST_ENTRIES, MOST_COOCCURRENCES = 4_000_000, 1e9


class Sample(NamedTuple):
    """Evenly spaced documents of one language: their (documents, terms) counts, and their groups of translations."""

    counts: sparse.csr_array
    groups: np.ndarray

    @classmethod
    def of(cls, lexicon: Lexicon, language: int, bags: Bags, groups: np.ndarray) -> "Sample":
        entries = bags.entries.astype(np.int64)
        work = (entries * np.minimum(entries, CONTEXT_TERMS)).sum()
        share = min(1, MOST_ENTRIES / entries.sum(), MOST_COOCCURRENCES / work)
        chosen = np.flatnonzero(np.diff(np.ceil(np.arange(len(entries) + 1) * share)))
        return cls(bags.matrix(chosen) @ lexicon.path_matrix(language, lexicon.paths.share), groups[chosen])


class Contexts:
    """From a language's (documents, terms) counts.

    `vectors` holds the main components of each term's association with the commonest terms. It is zero for all but the
    `described` terms, which are listed with the most widespread first.
    """

    def __init__(self, counts: sparse.csr_array, workers: int = 1) -> None:
        self.documents = counts.minimum(1).sum(axis=0)
        self.burstiness = np.log((counts.sum(axis=0) + 0.1) / (self.documents + 0.1))
        order = np.argsort(-self.documents, kind="stable")[:MOST_TERMS]
        self.described = order[self.documents[order] >= FEWEST_DOCUMENTS]
        weights = counts[:, self.described].astype(np.float32).log1p()
        self._weights = scaled_rows(weights, 1 / np.sqrt(weights.sum(axis=1).clip(1)))
        self.vectors = np.zeros((counts.shape[1], 0), np.float32)
        if len(self.described) > 1:
            self._describe(workers)

    def axes(self, terms: np.ndarray) -> np.ndarray:
        """The terms as contexts: a vector times an axis is the association of the two terms."""
        return self.vectors[terms] / self._strengths

    def document_axes(self, documents: np.ndarray) -> np.ndarray:
        """The documents as contexts, each as long as a typical term's axis."""
        axes = self.axes(self.described)
        sums = self._weights[documents] @ axes
        return sums * (np.linalg.norm(axes, axis=1).mean() / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12))

    def company_share(self, terms: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """For each term, the share of its company that is among `terms`, or is in a document that `documents` tie."""
        tied = np.zeros(len(self.vectors))
        tied[terms] = 1
        tied[self.described[self._weights[documents].indices]] = 1
        share, by_term = np.zeros_like(tied), self._weights.T
        share[self.described] = by_term @ (self._weights @ tied[self.described]) / (by_term @ self._weights.sum(axis=1))
        return share

    def _describe(self, workers: int) -> None:
        by_term, by_document = self._weights.T.tocsr(), self._weights[:, :CONTEXT_TERMS]
        for table in (by_term, by_document):
            table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
        company = (by_term @ self._weights.sum(axis=1)).astype(np.float32)
        context_share, terms = company[:CONTEXT_TERMS] / company.sum(), np.arange(len(company))
        widespread = np.count_nonzero(self.documents >= BASIS_DOCUMENTS)
        common, others = np.split(terms, [np.clip(widespread, FEWEST_BASIS_TERMS, BASIS_TERMS)])

        def blocks(rows: np.ndarray) -> list[np.ndarray]:
            return [rows[block] for block in row_blocks(len(rows), len(context_share), BLOCK_CELLS)]

        def together(rows: np.ndarray) -> np.ndarray:
            table = np.zeros((len(rows), len(context_share)), np.float32)
            cooccur(by_term, rows, by_document, table)
            return table

        def association(rows: np.ndarray) -> np.ndarray:
            table, expected = together(rows), np.outer(company[rows], context_share)
            table += smoothing
            expected += smoothing
            table /= expected
            return np.log(table, out=table)

        sample = together(terms[: BASIS_TERMS : 1 + min(len(terms), BASIS_TERMS) // SMOOTHING_TERMS])
        smoothing = np.median(sample[sample > 0])
        first = np.concatenate([*on_threads(association, blocks(common), workers)])
        centre = first.mean(axis=0)
        first -= centre
        basis, self._strengths = _main_components(first)
        rest = on_threads(lambda rows: (association(rows) - centre) @ basis, blocks(others), workers)
        self.vectors = np.zeros((len(self.vectors), len(self._strengths)), np.float32)
        self.vectors[self.described] = np.concatenate([first @ basis, *rest])


def _main_components(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The leading right singular vectors and values, by subspace iteration from a fixed random start."""
    size = min(DIMENSIONS + 10, *table.shape)
    basis = np.random.default_rng(0).standard_normal((table.shape[1], size), np.float32)
    for _ in range(POWER_STEPS + 1):
        basis = np.linalg.qr(table.T @ (table @ basis))[0]
    projected = (table @ basis).astype(float)
    variances, directions = np.linalg.eigh(projected.T @ projected)
    kept = np.flatnonzero(variances > max(1e-6 * variances[-1], 1e-6))[-DIMENSIONS:]
    return basis @ directions[:, kept].astype(np.float32), np.sqrt(variances[kept]).astype(np.float32)
