"""The expectation step of word alignment: IBM Model 1 with a preference for the diagonal.

It goes through the target words one at a time, so that a word's probabilities fit a dense array and need no hashing.
"""

from libc.math cimport exp, fabs
from libc.stdint cimport int32_t, int64_t

import numpy as np

cdef enum:
    REACH = 50  # A token aligns at most this far from the diagonal, which keeps long segments linear in cost.

cdef double NEGLIGIBLE = 1e-4


def expected_links(
    const int32_t[::1] source,
    const int64_t[::1] source_starts,
    const int64_t[::1] target_starts,
    const int64_t[::1] occurrences,
    const int32_t[::1] segments,
    const int64_t[::1] word_starts,
    const int64_t[::1] indptr,
    const int32_t[::1] indices,
    const float[::1] probabilities,
    const double[::1] unaligned,
    Py_ssize_t source_words,
    float unlisted,
    double tension,
):
    """Return the expected number of links of each (target word, source word), as CSR, and of each word to none.

    Segment s is source[source_starts[s]:source_starts[s + 1]], and is not empty. Target word t has the tokens
    occurrences[word_starts[t]:word_starts[t + 1]], and token j is in segments[j]. p(t | source word) is row t of the
    CSR matrix, or `unlisted` where that has no entry, and unaligned[t] is the odds of t coming from no word.
    The prior on a link is exp(-tension * its distance from the diagonal), as a share of the segment.
    """
    cdef Py_ssize_t target_words = word_starts.shape[0] - 1, word, at, size = 0, touched_size
    cdef float[::1] dense = np.full(source_words, unlisted, np.float32)
    cdef double[::1] counts = np.zeros(source_words), orphans = np.zeros(target_words)
    cdef int32_t[::1] touched = np.empty(source_words + 1, np.int32), new_indices = np.empty(source_words, np.int32)
    cdef float[::1] new_counts = np.empty(source_words, np.float32)
    cdef int64_t[::1] new_indptr = np.zeros(target_words + 1, np.int64)
    cdef int64_t token, segment
    cdef double place
    for word in range(target_words):
        if size + source_words > new_indices.shape[0]:
            new_indices = np.resize(new_indices, 2 * (size + source_words))
            new_counts = np.resize(new_counts, new_indices.shape[0])
        for at in range(indptr[word], indptr[word + 1]):
            dense[indices[at]] = probabilities[at]
        touched_size = 0
        for at in range(word_starts[word], word_starts[word + 1]):
            token = occurrences[at]
            segment = segments[token]
            place = (token - target_starts[segment] + 0.5) / (target_starts[segment + 1] - target_starts[segment])
            orphans[word] += align_token(
                &source[source_starts[segment]], source_starts[segment + 1] - source_starts[segment], place, tension,
                &dense[0], unaligned[word], &counts[0], &touched[0], &touched_size,
            )
        for at in range(touched_size):
            if counts[touched[at]] > NEGLIGIBLE:
                new_indices[size] = touched[at]
                new_counts[size] = <float>counts[touched[at]]
                size += 1
            counts[touched[at]] = 0
        new_indptr[word + 1] = size
        for at in range(indptr[word], indptr[word + 1]):
            dense[indices[at]] = unlisted
    return (np.asarray(new_counts)[:size], np.asarray(new_indices)[:size], np.asarray(new_indptr)), np.asarray(orphans)


cdef double align_token(
    const int32_t* words, Py_ssize_t length, double place, double tension, const float* probability,
    double unaligned, double* counts, int32_t* touched, Py_ssize_t* touched_size,
) noexcept nogil:
    """Share one token, at `place` from 0 to 1, among the source words. Returns the share of none."""
    cdef double shares[2 * REACH + 1]
    cdef double centre = place * length - 0.5, decay = tension / min(length, 2 * REACH)
    cdef Py_ssize_t nearest = <Py_ssize_t>(place * length), i
    cdef Py_ssize_t first = max(nearest - REACH, 0), end = min(nearest + REACH + 1, length)
    cdef double step = exp(-decay), rise = 1 / step, prior = exp(-decay * fabs(first - centre))
    cdef double prior_total = 0, total = 0, share
    for i in range(first, end):
        if i - 1 < centre < i:
            prior = exp(-decay * (i - centre))
        shares[i - first] = prior * probability[words[i]]
        prior_total += prior
        total += shares[i - first]
        prior *= rise if i < centre else step
    unaligned *= prior_total
    total += unaligned
    if total <= 0:
        return 1
    total = 1 / total
    for i in range(first, end):
        share = shares[i - first] * total
        touched[touched_size[0]] = words[i]
        touched_size[0] += counts[words[i]] == 0 and share > 0
        counts[words[i]] += share
    return unaligned * total
