"""The loops behind gensim_jointlda.measures, which validates their arguments."""

import numpy as np

cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t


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


def cell_probabilities(
    const int64_t[::1] starts, const int64_t[::1] words, const double[:, ::1] mixtures,
    const double[:, ::1] word_topics,
):
    """mixtures[document] . word_topics[word], for each cell."""
    cdef double[::1] probabilities = np.empty(words.shape[0])
    cdef Py_ssize_t document, cell, topic
    cdef double total
    with nogil:
        for document in range(starts.shape[0] - 1):
            for cell in range(starts[document], starts[document + 1]):
                total = 0
                for topic in range(mixtures.shape[1]):
                    total += mixtures[document, topic] * word_topics[words[cell], topic]
                probabilities[cell] = total
    return np.asarray(probabilities)


@cython.final
cdef class WindowCounter:
    """Counts the windows that hold each two of a topic's words.

    A word is "open" from the window that it enters to the one that it leaves, and a pair is credited once, when one
    of the two closes. So the cost is the same for any window size, and memory is `topics * ranks ** 2`.
    """

    cdef const int64_t[::1] starts, topics, ranks  # For each word, the topics that list it, and where.
    cdef const int64_t[:, ::1] top
    cdef int64_t[::1] opened, open_count
    cdef int32_t[:, ::1] open_ranks
    cdef int64_t[:, :, ::1] joint
    cdef int32_t[::1] tokens
    cdef readonly int64_t windows

    def __init__(self, top):
        """`top` is (topics, ranks): word numbers from 0, distinct within a row."""
        places = np.argsort(top, axis=None, kind="stable")
        self.top = top
        self.topics, self.ranks = np.divmod(places, top.shape[1])
        self.starts = np.concatenate([[0], np.bincount(top.ravel()).cumsum()])
        self.opened = np.full(top.max() + 1, -1, np.int64)
        self.open_count = np.zeros(len(top), np.int64)
        self.open_ranks = np.zeros(top.shape, np.int32)
        self.joint = np.zeros((*top.shape, top.shape[1]), np.int64)
        self.tokens = np.empty(0, np.int32)

    def counts(self):
        """(topics, ranks, ranks), symmetric, with each word's own count on the diagonal."""
        half = np.asarray(self.joint)
        return half + half.transpose(0, 2, 1) - half * np.eye(half.shape[1], dtype=np.int64)

    def add(self, list text not None, dict numbers not None, Py_ssize_t window):
        """Count one document. `numbers` maps tokens to word numbers; a `window` of 0 is the whole document."""
        cdef Py_ssize_t position, length = 0, size = len(text)
        cdef PyObject *number
        PyErr_CheckSignals()
        if self.tokens.shape[0] < size:
            self.tokens = np.empty(2 * size, np.int32)
        while length < min(size, len(text)):  # A token's own __hash__ could shorten the list.
            number = PyDict_GetItemWithError(numbers, text[length])
            self.tokens[length] = -1 if number == NULL else <object>number
            length += 1
        if window == 0 or window > length:
            window = length
        for position in range(window):
            self.open(self.tokens[position])
        for position in range(window, length):
            self.windows += 1
            # As in gensim, a word closes when any of its tokens leaves, though another may still be in the window.
            self.close(self.tokens[position - window])
            self.open(self.tokens[position])
        self.windows += 1
        for position in range(length - window, length):
            self.close(self.tokens[position])

    cdef inline void open(self, int32_t word) noexcept nogil:
        cdef int64_t place, topic
        if word < 0 or self.opened[word] >= 0:
            return
        self.opened[word] = self.windows
        for place in range(self.starts[word], self.starts[word + 1]):
            topic = self.topics[place]
            self.open_ranks[topic, self.open_count[topic]] = <int32_t>self.ranks[place]
            self.open_count[topic] += 1

    cdef inline void close(self, int32_t word) noexcept nogil:
        cdef int64_t place, topic, rank, index, other, kept, since
        if word < 0 or self.opened[word] < 0:
            return
        for place in range(self.starts[word], self.starts[word + 1]):
            topic, rank, kept = self.topics[place], self.ranks[place], 0
            for index in range(self.open_count[topic]):
                other = self.open_ranks[topic, index]
                since = max(self.opened[word], self.opened[self.top[topic, other]])
                self.joint[topic, rank, other] += self.windows - since
                self.open_ranks[topic, kept] = <int32_t>other
                kept += other != rank
            self.open_count[topic] = kept
        self.opened[word] = -1
