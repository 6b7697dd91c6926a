"""The inner loops of growing a dictionary."""

cimport cython
from libc.stdint cimport int32_t

import numpy as np


def cooccur(by_term, by_document, float[:, ::1] out):
    """Add `by_term @ by_document`, two float32 CSR matrices, to a dense table."""
    cdef const int32_t[::1] term_starts = by_term.indptr.astype("int32", copy=False)
    cdef const int32_t[::1] documents = by_term.indices.astype("int32", copy=False)
    cdef const int32_t[::1] document_starts = by_document.indptr.astype("int32", copy=False)
    cdef const int32_t[::1] columns = by_document.indices.astype("int32", copy=False)
    cdef const float[::1] term_weights = by_term.data, column_weights = by_document.data
    cdef Py_ssize_t term, entry, other
    cdef float weight
    with nogil:
        for term in range(out.shape[0]):
            for entry in range(term_starts[term], term_starts[term + 1]):
                weight = term_weights[entry]
                for other in range(document_starts[documents[entry]], document_starts[documents[entry] + 1]):
                    out[term, columns[other]] += weight * column_weights[other]


cdef void replace_least(float* heap, int32_t* numbers, Py_ssize_t size, float score, int32_t number) noexcept nogil:
    cdef Py_ssize_t at = 0, child = 1
    while child < size:
        child += child + 1 < size and heap[child + 1] < heap[child]
        if heap[child] >= score:
            break
        heap[at], numbers[at] = heap[child], numbers[child]
        at, child = child, 2 * child + 1
    heap[at], numbers[at] = score, number


@cython.final
cdef class Nearest:
    """The best scores seen in each row, or in each column, of a table that arrives in tiles."""

    cdef readonly float[:, ::1] scores
    cdef readonly int32_t[:, ::1] numbers
    cdef float[::1] least

    def __init__(self, float[:, ::1] scores, int32_t[:, ::1] numbers):
        """`scores` starts as -inf, and `numbers` as -1."""
        self.scores, self.numbers, self.least = scores, numbers, np.array(scores)[:, 0].copy()

    cdef inline void offer(self, Py_ssize_t to, float score, Py_ssize_t number) noexcept nogil:
        if score > self.least[to]:
            replace_least(&self.scores[to, 0], &self.numbers[to, 0], self.scores.shape[1], score, number)
            self.least[to] = self.scores[to, 0]


def offer_tile(const float[:, ::1] tile, Py_ssize_t first_row, Py_ssize_t first_column, Nearest rows, Nearest columns):
    """Offer every score to its row and to its column."""
    cdef Py_ssize_t row, block, column, start, stop
    cdef const float* scores
    cdef const float* column_least = &columns.least[first_column]
    cdef float row_least
    cdef int wanted
    with nogil:
        for row in range(tile.shape[0]):
            scores = &tile[row, 0]
            for block in range((tile.shape[1] + 15) // 16):
                start, stop = 16 * block, min(16 * block + 16, tile.shape[1])
                row_least, wanted = rows.least[first_row + row], stop - start < 16
                # Few scores are wanted, so test sixteen at once.
                if not wanted:
                    for column in range(16):
                        wanted |= scores[start + column] > min(row_least, column_least[start + column])
                if wanted:
                    for column in range(start, stop):
                        rows.offer(first_row + row, scores[column], first_column + column)
                        columns.offer(first_column + column, scores[column], first_row + row)
