# What is summed over all concepts between sweeps.

from lanes cimport lanes, v_add, v_div, v_from_int, v_load, v_mul, v_splat, v_store
from libc.stdint cimport int32_t
from records cimport LANES


def add_language_mass(
    const int32_t[:, ::1] counts, const float[:, ::1] prior, const float[:, ::1] reach, const float[:, ::1] u,
    float[:, ::1] mass,
):
    """Add sum_c B_cl * phi_kc to `mass[l, k]`, where phi_kc = (n_kc + beta_kc) / (1 + sum_l u_lk * B_cl)."""
    cdef Py_ssize_t concept, language, block, at, has_rows = prior.shape[0] > 1
    cdef lanes divisor, phi
    with nogil:
        for concept in range(counts.shape[0]):
            for block in range(counts.shape[1] // LANES):
                at = block * LANES
                divisor = v_splat(1)
                for language in range(u.shape[0]):
                    divisor = v_add(divisor, v_mul(v_load(&u[language, at]), v_splat(reach[concept, language])))
                phi = v_div(v_add(v_from_int(&counts[concept, at]), v_load(&prior[concept * has_rows, at])), divisor)
                for language in range(u.shape[0]):
                    v_store(
                        &mass[language, at],
                        v_add(v_load(&mass[language, at]), v_mul(phi, v_splat(reach[concept, language]))),
                    )


def add_counts(const int32_t[:, ::1] counts, float[:, ::1] sums):
    """As `sums += counts`, which NumPy would do in double precision."""
    cdef Py_ssize_t concept, topic
    with nogil:
        for concept in range(counts.shape[0]):
            for topic in range(counts.shape[1]):
                sums[concept, topic] += <float>counts[concept, topic]
