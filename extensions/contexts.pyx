"""Counts which terms keep each other company."""

from libc.stdint cimport int32_t, int64_t


def cooccur(by_term, const int64_t[:] terms, by_document, float[:, ::1] out):
    """Add `by_term[terms] @ by_document`, of two float32 CSR matrices, to a dense table."""
    cdef const int32_t[::1] term_starts = by_term.indptr.astype("int32", copy=False)
    cdef const int32_t[::1] documents = by_term.indices.astype("int32", copy=False)
    cdef const int32_t[::1] document_starts = by_document.indptr.astype("int32", copy=False)
    cdef const int32_t[::1] columns = by_document.indices.astype("int32", copy=False)
    cdef const float[::1] term_weights = by_term.data, column_weights = by_document.data
    cdef Py_ssize_t row, entry, other
    cdef float weight
    with nogil:
        for row in range(out.shape[0]):
            for entry in range(term_starts[terms[row]], term_starts[terms[row] + 1]):
                weight = term_weights[entry]
                for other in range(document_starts[documents[entry]], document_starts[documents[entry] + 1]):
                    out[row, columns[other]] += weight * column_weights[other]
