# The topics of new documents, with the topics' words held fixed.

from lanes cimport lanes, v_add, v_div, v_load, v_mul, v_splat, v_store, v_sub, v_total
from libc.math cimport fabsf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset
from records cimport LANES

import numpy as np


cdef inline void share_word(
    const float* phi, const float* expected, const float* alpha, float count, Py_ssize_t width, float* share,
    float* updated, float own,
) noexcept nogil:
    """Divide a word among the topics, leaving its own previous `share` out of the document's `expected` counts."""
    cdef lanes weight, scale, sums = v_splat(0)
    cdef Py_ssize_t at = 0
    while at < width:
        weight = v_mul(v_add(v_sub(v_load(expected + at), v_mul(v_splat(own), v_load(share + at))), v_load(alpha + at)), v_load(phi + at))
        v_store(share + at, weight)
        sums = v_add(sums, weight)
        at += LANES
    scale = v_div(v_splat(1), v_add(v_total(sums), v_splat(1e-36)))
    at = 0
    while at < width:
        weight = v_mul(v_load(share + at), scale)
        v_store(share + at, weight)
        v_store(updated + at, v_add(v_load(updated + at), v_mul(weight, v_splat(count))))
        at += LANES


def infer(
    const int64_t[::1] starts, const int32_t[::1] words, const int32_t[::1] counts, const float[:, ::1] phi,
    const float[::1] alpha, int iterations, float tolerance, float[:, ::1] expected, float own=1,
):
    cdef Py_ssize_t width = phi.shape[1], longest = 1, document, entry, topic, _
    for document in range(expected.shape[0]):
        longest = max(longest, starts[document + 1] - starts[document])
    cdef float[:, ::1] scratch = np.empty((longest + 1, width), np.float32)
    cdef float* updated = &scratch[longest, 0]
    cdef float change
    with nogil:
        for document in range(expected.shape[0]):
            memset(&scratch[0, 0], 0, (starts[document + 1] - starts[document]) * width * sizeof(float))
            for _ in range(iterations):
                memset(updated, 0, width * sizeof(float))
                for entry in range(starts[document], starts[document + 1]):
                    share_word(
                        &phi[words[entry], 0], &expected[document, 0], &alpha[0], counts[entry], width,
                        &scratch[entry - starts[document], 0], updated, own,
                    )
                change = 0
                for topic in range(width):
                    change += fabsf(updated[topic] - expected[document, topic])
                memcpy(&expected[document, 0], updated, width * sizeof(float))
                if change <= tolerance:
                    break
