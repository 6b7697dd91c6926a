"""The table from which new documents get their topics: each term pooled with its likely translations.

A link ties two terms. The plan from dictionary growth is softer: it spreads each term over dozens of candidates.
Averaging p(topic | term) over them cancels much of the noise that makes a document and its translation differ.
It also lends a word the other senses of its translation, which is why topics are not shown this way.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .growth.growing import Plans

POOLED_SHARE = 0.95
# A term with this many tokens knows its own topics well, and pools half as much.
HALVING_TOKENS = 1500
# Averaging flattens p(topic | term). This power gives back the contrast.
SHARPENING = 0.4


def pool(term_topics: Sequence[np.ndarray], sizes: np.ndarray, plans: Plans) -> dict[int, np.ndarray]:
    """The (terms, topics) tables of the languages in `plans`, up to a factor per topic. `sizes` are in tokens."""
    if not plans:
        return {}
    towards = [
        (a, b, _rows_to_one(matrix))
        for (first, second), plan in plans.items()
        for a, b, matrix in ((first, second, plan), (second, first, plan.T.tocsr()))
    ]
    own = [table * size for table, size in zip(term_topics, sizes, strict=True)]
    tokens = list(map(_to_shares, own))
    # Every language reads the same blend of its own and the others' topics, through its own translations.
    blend = _translated(own, towards, own)
    for theirs, mine in zip(blend, own, strict=True):
        theirs += mine
        theirs /= 2
    pooled = dict(enumerate(_translated(blend, towards, own)))
    for language, table in pooled.items():
        share = POOLED_SHARE * HALVING_TOKENS / (HALVING_TOKENS + tokens[language])
        table *= share
        table += own[language] * (1 - share)
        table **= 1 + share * SHARPENING
        _to_shares(table)
        table *= tokens[language]
    return {language: pooled[language] for pair in plans for language in pair}


def _translated(
    tables: Sequence[np.ndarray], towards: Sequence[tuple[int, int, sparse.csr_array]], own: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Each term's mean over its translations' rows of `tables`. A term without any keeps its `own` row."""
    sums = [table * np.float32(1e-6) for table in own]
    for a, b, matrix in towards:
        sums[a] += matrix @ tables[b]
    for table in sums:
        _to_shares(table)
    return sums


def _to_shares(table: np.ndarray) -> np.ndarray:
    """Divide the rows by their sums, in place, and return the sums."""
    sums = table.sum(axis=1, keepdims=True)
    table /= sums
    return sums


def _rows_to_one(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / matrix.sum(axis=1).clip(1e-30)) @ matrix
