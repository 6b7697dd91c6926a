"""Correlations between the features of paired documents, one source feature at a time."""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport int32_t


cdef inline double shrunk_phi(double both, double a, double b, double pairs, double prior, double worth) noexcept nogil:
    """Pearson's correlation of two features held by a and b documents, mixed with a prior worth so many documents."""
    cdef double phi = max(both - a * b / pairs, 0) / sqrt(a * b * (1 - a / pairs) * (1 - b / pairs) + 1e-9)
    return (phi * (a + b) / 2 + worth * prior) / ((a + b) / 2 + worth)


def correlate(holders, targets, given, double worth, double least, double near_best, Py_ssize_t most):
    """Return new strengths for the `given` links, and the (strengths, sources, targets) of links that the pairs show.

    All three are CSR: `holders` is source features by pairs, `targets` pairs by target features, and `given` has the
    prior strengths. A found link is above `least` and within `near_best` of its source's best. A source with more
    than `most` such links has none, since the pairs do not tell them apart.
    """
    cdef const int32_t[::1] holder_starts = holders.indptr, holder_pairs = holders.indices
    cdef const int32_t[::1] starts = targets.indptr, features = targets.indices
    cdef const int32_t[::1] given_starts = given.indptr, given_targets = given.indices
    cdef const double[::1] priors = given.data
    cdef const double[::1] counts = np.bincount(targets.indices, minlength=given.shape[1]).astype(float)
    updated_array = np.empty(given.nnz)
    room = most * np.count_nonzero(np.diff(holders.indptr)) + given.shape[1]
    strength_array, ends_array = np.empty(room), np.empty((2, room), np.int32)
    cdef double[::1] updated = updated_array, strengths = strength_array
    cdef int32_t[:, ::1] ends = ends_array
    cdef int32_t[::1] together = np.zeros(given.shape[1], np.int32), touched = np.empty(given.shape[1] + 1, np.int32)
    cdef const int32_t[::1] used = np.flatnonzero(counts).astype(np.int32)
    cdef bint is_common
    cdef Py_ssize_t source, target, entry, place, count, first, last, found = 0
    cdef double held, both, best, pairs = targets.shape[0] + 1

    with nogil:
        for source in range(holder_starts.shape[0] - 1):
            held, count, best, first = holder_starts[source + 1] - holder_starts[source], 0, 0, found
            # A common source meets so many targets that looking through all is quicker than noting each.
            is_common = held * features.shape[0] > 2 * pairs * used.shape[0]
            for entry in range(holder_starts[source], holder_starts[source + 1]):
                for place in range(starts[holder_pairs[entry]], starts[holder_pairs[entry] + 1]):
                    target = features[place]
                    if not is_common:
                        touched[count] = target
                        count += together[target] == 0
                    together[target] += 1
            for place in range(used.shape[0] if is_common else 0):
                touched[count] = used[place]
                count += together[used[place]] != 0
            for entry in range(given_starts[source], given_starts[source + 1]):
                target = given_targets[entry]
                updated[entry] = shrunk_phi(together[target], held, counts[target], pairs, priors[entry], worth)
                best = max(best, updated[entry])
            last = first
            for place in range(count):
                target = touched[place]
                both = together[target] - 1  # One pair proves nothing, and a wrong pair must not confirm itself.
                together[target] = 0
                if both * both > least * least * held * counts[target]:  # The cosine, which phi never exceeds.
                    strengths[last], ends[1, last] = shrunk_phi(both, held, counts[target], pairs, 0, worth), target
                    best = max(best, strengths[last])
                    last += strengths[last] > least
            for place in range(first, last):
                if strengths[place] >= near_best * best:
                    strengths[found], ends[0, found], ends[1, found] = strengths[place], source, ends[1, place]
                    found += 1
            if found - first > most:
                found = first
    return updated_array, (strength_array[:found], *ends_array[:, :found])
