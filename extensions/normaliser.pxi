# What is summed over all concepts between sweeps.

from lanes cimport lanes, v_add, v_clear, v_div, v_from_int, v_load, v_mul, v_splat, v_store
from libc.stdint cimport int32_t
from records cimport LANES

import numpy as np


cdef inline lanes divisor_at(const float* u, const float* reach, Py_ssize_t languages, Py_ssize_t width) noexcept nogil:
    """1 + sum_l u_lk * B_cl, for sixteen topics of one concept."""
    cdef lanes divisor = v_splat(1)
    cdef Py_ssize_t language
    for language in range(languages):
        divisor = v_add(divisor, v_mul(v_load(u + language * width), v_splat(reach[language])))
    return divisor


def add_language_mass(counts, concept_prior, const float[:, ::1] reach, const float[:, ::1] u, float[:, ::1] mass):
    """Add sum_c B_cl * phi_kc to `mass[l, k]`, where phi_kc = (n_kc + beta_kc) / (1 + sum_l u_lk * B_cl)."""
    cdef Concepts table = concepts_of(counts)
    cdef Prior prior = prior_of(concept_prior)
    cdef int32_t[::1] row = np.zeros(table.width, np.int32)
    cdef float[::1] beta = np.full(table.width, prior.eta, np.float32)
    cdef Py_ssize_t concept, language, block, at, languages = u.shape[0]
    cdef lanes phi
    with nogil:
        for concept in range(reach.shape[0]):
            add_row(&table, concept, 1, &row[0])
            if prior.start != NULL:
                fill_prior(&prior, concept, table.width, &beta[0])
            for block in range(table.width // LANES):
                at = block * LANES
                phi = v_add(v_from_int(&row[at]), v_load(&beta[at]))
                phi = v_div(phi, divisor_at(&u[0, at], &reach[concept, 0], languages, table.width))
                v_clear(&row[at])
                for language in range(languages):
                    v_store(
                        &mass[language, at],
                        v_add(v_load(&mass[language, at]), v_mul(phi, v_splat(reach[concept, language]))),
                    )
