"""The loops behind gensim_jointlda.measures, which validates their arguments."""

import numpy as np

cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject
from libc.float cimport FLT_EPSILON
from libc.stdint cimport int32_t, int64_t, uint64_t

cdef double TIE = 1e-13  # Equal mixtures can differ by rounding once they are scaled.


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    """One step of SplitMix64."""
    x += 0x9E3779B97F4A7C15ULL
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


def draw_observed(const int64_t[::1] starts, const int64_t[::1] words, const int64_t[::1] counts, double share):
    """How many of each cell's tokens fall in a uniform sample of `share` of its document, seeded by the document."""
    cdef int64_t[::1] observed = np.zeros(counts.shape[0], np.int64)
    cdef int64_t document, cell, left, wanted, taken, _
    cdef uint64_t state
    with nogil:
        for document in range(starts.shape[0] - 1):
            state = left = 0
            for cell in range(starts[document], starts[document + 1]):
                state = mix(state ^ <uint64_t>words[cell]) + counts[cell]
                left += counts[cell]
            wanted = <int64_t>(left * share)
            for cell in range(starts[document], starts[document + 1]):
                for _ in range(counts[cell]):
                    state += 1
                    taken = mix(state) % <uint64_t>left < <uint64_t>wanted
                    observed[cell] += taken
                    wanted -= taken
                    left -= 1
    return np.asarray(observed)


cdef inline double dot(const double *left, const double *right, Py_ssize_t size) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t index
    for index in range(size):
        total += left[index] * right[index]
    return total


def cell_probabilities(
    const int64_t[::1] starts, const int64_t[::1] words, const double[:, ::1] mixtures,
    const double[:, ::1] word_topics,
):
    """mixtures[document] . word_topics[word], for each cell."""
    cdef double[::1] probabilities = np.empty(words.shape[0])
    cdef Py_ssize_t document, cell
    with nogil:
        for document in range(starts.shape[0] - 1):
            for cell in range(starts[document], starts[document + 1]):
                probabilities[cell] = dot(&mixtures[document, 0], &word_topics[words[cell], 0], mixtures.shape[1])
    return np.asarray(probabilities)


def count_rivals(
    const float[:, ::1] rough, Py_ssize_t first_query, Py_ssize_t first_candidate, const double[:, ::1] queries,
    const double[:, ::1] candidates, int64_t[::1] ahead, int64_t[::1] level,
):
    """Add up the candidates that score above, and level with, the one in each query's own row.

    `rough` is a tile of the products of unit rows, in single precision. Close calls are scored again in double.
    """
    cdef Py_ssize_t row, column, query, topics = queries.shape[1]
    cdef int32_t above, below
    cdef bint has_own
    cdef const float *scores
    cdef float low, high, margin = (topics + 4) * FLT_EPSILON
    cdef double own, gap
    with nogil:
        for row in range(rough.shape[0]):
            query, scores = first_query + row, &rough[row, 0]
            own = dot(&queries[query, 0], &candidates[query, 0], topics)
            low, high, above, below = <float>own - margin, <float>own + margin, 0, 0
            for column in range(rough.shape[1]):
                above += scores[column] > high
                below += scores[column] < low
            ahead[query] += above
            has_own = 0 <= query - first_candidate < rough.shape[1]
            if above + below + has_own == rough.shape[1]:  # The query's own candidate is always a close call.
                level[query] += has_own
                continue
            for column in range(rough.shape[1]):
                if low <= scores[column] <= high:
                    gap = dot(&queries[query, 0], &candidates[first_candidate + column, 0], topics) - own
                    ahead[query] += gap > TIE
                    level[query] += -TIE <= gap <= TIE


cdef inline int64_t count_bits(uint64_t x) noexcept nogil:
    x -= (x >> 1) & 0x5555555555555555ULL
    x = (x & 0x3333333333333333ULL) + ((x >> 2) & 0x3333333333333333ULL)
    return (((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56


@cython.final
cdef class WindowCounter:
    """Counts the windows that hold each two of a topic's words.

    Each word has a bit for each of the latest 64 windows. A token that enters sets its word's bits from the current
    window on, and one that leaves clears them, so the cost is the same for any window size.
    """

    cdef const int64_t[:, ::1] top
    cdef uint64_t[::1] present  # The last entry stands for every other word.
    cdef int64_t[:, :, ::1] joint
    cdef int32_t[::1] tokens, found
    cdef readonly int64_t windows

    def __init__(self, top):
        """`top` is (topics, ranks), and holds word numbers from 0."""
        self.top = top
        self.present = np.zeros(top.max() + 2, np.uint64)
        self.joint = np.zeros((*top.shape, top.shape[1]), np.int64)
        self.tokens, self.found = np.empty(0, np.int32), np.empty(top.shape[1], np.int32)

    def counts(self):
        """(topics, ranks, ranks), symmetric, with each word's own count on the diagonal."""
        self.tally()
        half = np.asarray(self.joint)
        return np.maximum(half, half.transpose(0, 2, 1))

    def add(self, list text not None, dict numbers not None, Py_ssize_t window):
        """Count one document. `numbers` maps tokens to word numbers; a `window` of 0 is the whole document."""
        cdef Py_ssize_t position, length = 0, size = len(text)
        cdef int32_t other = <int32_t>self.present.shape[0] - 1
        cdef PyObject *number
        PyErr_CheckSignals()
        if self.tokens.shape[0] < size:
            self.tokens = np.empty(2 * size, np.int32)
        while length < min(size, len(text)):  # A token's own __hash__ could shorten the list.
            number = PyDict_GetItemWithError(numbers, text[length])
            self.tokens[length] = other if number == NULL else <int32_t><object>number
            length += 1
        if window == 0 or window > length:
            window = length
        for position in range(window):
            self.present[self.tokens[position]] |= self.from_now()
        for position in range(window, length):
            self.advance()
            # As in gensim, a word is gone when any of its tokens leaves, though another may still be in the window.
            self.present[self.tokens[position - window]] &= ~self.from_now()
            self.present[self.tokens[position]] |= self.from_now()
        self.advance()
        for position in range(length - window, length):
            self.present[self.tokens[position]] &= ~self.from_now()

    cdef inline uint64_t from_now(self) noexcept nogil:
        return ~0ULL << (self.windows & 63)

    cdef inline void advance(self) noexcept nogil:
        self.windows += 1
        if self.windows & 63 == 0:
            self.tally()

    cdef void tally(self) noexcept nogil:
        """Count the bits, and start the next 64 windows with the words of the last one."""
        cdef Py_ssize_t topic, rank, size, first, second, word
        cdef const int64_t *words
        cdef uint64_t *present = &self.present[0]
        cdef int32_t *found = &self.found[0]
        for topic in range(self.top.shape[0]):
            words, size = &self.top[topic, 0], 0
            for rank in range(self.top.shape[1]):
                found[size] = <int32_t>rank
                size += present[words[rank]] != 0
            for first in range(size):
                for second in range(first + 1):
                    self.joint[topic, found[first], found[second]] += count_bits(
                        present[words[found[first]]] & present[words[found[second]]]
                    )
        for word in range(self.present.shape[0]):
            present[word] = -(present[word] >> 63)
