"""Divides simulated documents' tokens among topics."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


def whole_counts(
    const float[:, :] shares, const int64_t[::1] rows, const int64_t[::1] lengths, const double[::1] offsets
):
    """Return the counts, the topics and the row starts of a (rows, topics) matrix that sums to `lengths`.

    This is systematic sampling: the running sums of these rows of `shares` are scaled to the length, moved by an
    offset from 0 to 1, and rounded down. It costs rows times topics, but needs no table of that size.
    """
    cdef Py_ssize_t topics = shares.shape[1], row, topic, size = 0, room = np.minimum(lengths, topics).sum() + 1
    cdef int32_t[::1] counts = np.empty(room, np.int32), columns = np.empty(room, np.int32)
    cdef int32_t[::1] starts = np.zeros(rows.shape[0] + 1, np.int32)
    cdef double[::1] ends = np.empty(topics)
    cdef double total = 0, scale
    cdef int32_t given, end
    with nogil:
        for row in range(rows.shape[0]):
            if row == 0 or rows[row] != rows[row - 1]:
                total = 0
                for topic in range(topics):
                    total += shares[rows[row], topic]
                    ends[topic] = total
            scale, given = lengths[row] / total if total > 0 else 0, 0
            for topic in range(topics):
                end = <int32_t>min(ends[topic] * scale + offsets[row], lengths[row])
                counts[size], columns[size] = end - given, <int32_t>topic
                size += end > given
                given = max(given, end)
            starts[row + 1] = <int32_t>size
    return counts.base[:size], columns.base[:size], starts.base
