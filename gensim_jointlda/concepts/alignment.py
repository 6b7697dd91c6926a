"""A dictionary from parallel sentences, by word alignment.

The model is IBM Model 1 with the diagonal prior and the sparse update of Dyer, Chahuneau and Smith (2013), "A Simple,
Fast, and Effective Reparameterization of IBM Model 2". It takes the place of GIZA++ in the JointLDA paper.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._native.alignment import expected_links
from .._native.tokens import number_tokens
from ..common.progress import progress_bar
from .entries import Block
from .tables import Pairs, factorise
from .words import Words, fold

if TYPE_CHECKING:
    from scipy.sparse import csr_array

THRESHOLD = 0.2
# The pull towards the diagonal in each pass. A weak start serves languages whose word order differs.
TENSIONS = (1, 2, 4, 4, 4)
UNALIGNED_ODDS = 0.08 / 0.92
SPARSE_PRIOR = 0.01

Sentences = Iterable[Sequence[str]]


class Segments(NamedTuple):
    """One language's segments: segment `s` is the word ids `tokens[starts[s]:starts[s + 1]]`."""

    words: list[str]
    tokens: np.ndarray
    starts: np.ndarray


def aligned_pairs(
    languages: tuple[str, str], first: Segments, second: Segments, threshold: float, min_count: float
) -> Block:
    """The pairs whose probability reaches `threshold` in both directions. Each weighs the smaller of the two."""
    if not 0 <= threshold <= 1 or not min_count >= 0:
        raise ValueError(f"threshold is from 0 to 1 and min_count from 0 up, not {threshold} and {min_count}.")
    left, right = _sides(first, second)
    forward, backward = _link_counts(left, right), _link_counts(right, left)
    frequent = (forward + backward.T) / 2 > min_count
    both = _conditional(forward).minimum(_conditional(backward).T).multiply(frequent).tocoo()
    kept = both.data >= threshold
    pairs = Pairs(both.col[kept], both.row[kept], both.data[kept].astype(np.float64).round(6))
    return Block(languages, Words.of(left.words), Words.of(right.words), pairs)


def translation_probabilities(source: Sentences, target: Sentences) -> Iterator[tuple[str, str, float]]:
    """(source word, target word, p(target word | source word)) from aligning in that one direction."""
    left, right = _sides(to_segments(source), to_segments(target))
    table = _conditional(_link_counts(left, right)).tocoo()
    sources, targets = map(left.words.__getitem__, table.col), map(right.words.__getitem__, table.row)
    return zip(sources, targets, table.data.tolist(), strict=True)


def _sides(*sides: Segments) -> tuple[Segments, Segments]:
    """Two languages without the segments that are empty in either."""
    lengths = [np.diff(side.starts) for side in sides]
    if len(lengths[0]) != len(lengths[1]):
        raise ValueError(
            f"Parallel text has one translation for each sentence, but the two sides have {len(lengths[0]):,} and "
            f"{len(lengths[1]):,}. Check that no line was dropped."
        )
    kept = (lengths[0] > 0) & (lengths[1] > 0)
    if not kept.any():
        raise ValueError("No sentence has words in both languages. Give sentences and their translations, in order.")
    left, right = (
        Segments(side.words, side.tokens[np.repeat(kept, length)], np.concatenate([[0], np.cumsum(length[kept])]))
        for side, length in zip(sides, lengths, strict=True)
    )
    return left, right


def to_segments(sentences: Sentences) -> Segments:
    """Read the sentences once."""
    index: dict[str, int] = {}
    starts, tokens = number_tokens(map(_words, sentences), {}, index, "Each sentence must be a list of words.")
    words, ids = factorise(list(map(fold, index)))
    return Segments(words, ids[tokens], starts)


def _words(sentence: Sequence[str]) -> Sequence[str]:
    if isinstance(sentence, str):
        raise ValueError(f"Each sentence must be a list of words, not the string {sentence[:40]!r}. Split it.")
    return sentence


def _link_counts(source: Segments, target: Segments) -> "csr_array":
    """The expected number of links, as (target words, source words). A pass costs the sum of length products."""
    from scipy.sparse import csr_array
    from scipy.special import digamma

    shape = len(target.words), len(source.words)
    frequencies = np.bincount(target.tokens, minlength=shape[0])
    occurrences = np.argsort(target.tokens, kind="stable")
    segments = np.repeat(np.arange(len(target.starts) - 1, dtype=np.int32), np.diff(target.starts))
    layout = source.tokens, source.starts, target.starts, occurrences, segments, np.append(0, np.cumsum(frequencies))
    table = np.zeros(shape[0] + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32)
    unaligned = np.full(shape[0], UNALIGNED_ODDS)
    for number, tension in enumerate(progress_bar(TENSIONS, "Aligning", " passes")):
        (counts, indices, indptr), orphans = expected_links(*layout, *table, unaligned, shape[1], number == 0, tension)
        smoothed = counts + np.float32(SPARSE_PRIOR)
        totals = digamma(np.bincount(indices, smoothed, shape[1]) + SPARSE_PRIOR).astype(np.float32)
        table = indptr, indices, np.exp(digamma(smoothed) - totals[indices])
        unaligned = UNALIGNED_ODDS * orphans / orphans.sum()
    return csr_array((counts, indices, indptr), shape)


def _conditional(counts: "csr_array") -> "csr_array":
    """Each column divided by its sum."""
    table = counts.copy()
    table.data /= np.bincount(table.indices, table.data)[table.indices]
    return table
