"""One estimator of held-out perplexity for every library's topics."""

import numpy as np
from scipy import sparse

from gensim_jointlda.common.arrays import rows_of, shares
from gensim_jointlda.measures.likelihood import log_likelihood, perplexity, split_documents

FOLDING_STEPS = 15

# Each language has (words, topics) weights, and one alpha or one for each document.
Topics = dict[str, tuple[np.ndarray, np.ndarray]]


def held_out_perplexity(tables: Topics, counts: dict[str, sparse.csr_matrix]) -> float:
    """Score by document completion, so that neither side's own inference counts."""
    parts = []
    for language, (weights, alpha) in tables.items():
        topics, (seen, rest) = weights / weights.sum(axis=0), split_documents(counts[language])
        parts.append(log_likelihood(_mixtures(topics, alpha, seen), topics, rest))
    return perplexity(*parts)


def _mixtures(topics: np.ndarray, alpha: np.ndarray, counts: sparse.csr_matrix) -> np.ndarray:
    """Leave each token out of its own evidence (CVB0). EM would favour whichever side has the larger alpha."""
    documents, words = rows_of(counts), topics[counts.indices].astype(np.float32)
    adding = sparse.csr_array((counts.data, np.arange(counts.nnz), counts.indptr), dtype=np.float32)
    alphas = np.broadcast_to(alpha, (counts.shape[0], topics.shape[1])).astype(np.float32)
    chosen = shares(words * alphas[documents], dtype=np.float32)
    for _ in range(FOLDING_STEPS):
        # Whole steps would make two tokens swap their topics for ever.
        others = (adding @ chosen + alphas)[documents] - chosen
        chosen = (chosen + 3 * shares(words * others, dtype=np.float32)) / 4
    return shares(adding @ chosen + alphas)
