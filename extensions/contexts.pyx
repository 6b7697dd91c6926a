"""Counts which terms keep each other company, and how close each is to its neighbours."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


def cooccur(by_term, const int64_t[:] terms, by_document, float[:, ::1] out):
    """Add `by_term[terms] @ by_document`, of two float32 CSR matrices with 32-bit indices, to a dense table."""
    cdef const int32_t[::1] term_starts = by_term.indptr, documents = by_term.indices
    cdef const int32_t[::1] document_starts = by_document.indptr, columns = by_document.indices
    cdef const float[::1] term_weights = by_term.data, column_weights = by_document.data
    cdef Py_ssize_t row, entry, other
    cdef float weight
    with nogil:
        for row in range(out.shape[0]):
            for entry in range(term_starts[terms[row]], term_starts[terms[row] + 1]):
                weight = term_weights[entry]
                for other in range(document_starts[documents[entry]], document_starts[documents[entry] + 1]):
                    out[row, columns[other]] += weight * column_weights[other]


def mean_of_best(const float[::1] scores, const int64_t[::1] groups, Py_ssize_t size, Py_ssize_t count):
    """The mean of the `count` highest scores in each of `size` groups. Any that a group lacks count as 0."""
    table = np.full((size, count), -np.inf, np.float32)
    cdef float[:, ::1] best = table
    cdef float* ascending
    cdef Py_ssize_t index, place
    with nogil:
        for index in range(scores.shape[0]):
            ascending, place = &best[groups[index], 0], 0
            if scores[index] > ascending[0]:
                while place + 1 < count and ascending[place + 1] < scores[index]:
                    ascending[place] = ascending[place + 1]
                    place += 1
                ascending[place] = scores[index]
    return table.sum(axis=1, where=np.isfinite(table)) / np.float32(count)
