"""Scores documents against documents of another language, through weighted links between their features.

A document holds each feature at a level from 1 to 4. A link of weight w between features held at levels a and b adds
w * min(a, b) to the overlap of two documents. The caller checks that every index is within its array.
"""

import numpy as np

from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

cdef enum:
    LEVELS = 4
    GRADES = 1024  # The sign, the exponent and two more bits of a positive float32.


cdef class Levels:
    """A CSR matrix of levels."""

    cdef const int32_t[::1] starts, columns
    cdef const uint8_t[::1] levels

    def __init__(self, matrix):
        self.starts, self.columns, self.levels = matrix.indptr, matrix.indices, matrix.data


cdef inline Py_ssize_t level_of(uint8_t level) noexcept nogil:
    """From 0, and within a feature's row whatever a file holds."""
    return (level - 1) & (LEVELS - 1)


cdef inline float overlap(
    const float *worth, const int32_t *features, const uint8_t *levels, Py_ssize_t size
) noexcept nogil:
    cdef float even = 0, odd = 0  # Two sums, so that an addition need not wait for the last one.
    cdef Py_ssize_t pair, entry
    for pair in range(size // 2):
        entry = 2 * pair
        even += worth[<Py_ssize_t> features[entry] * LEVELS + level_of(levels[entry])]
        odd += worth[<Py_ssize_t> features[entry + 1] * LEVELS + level_of(levels[entry + 1])]
    if size % 2:
        even += worth[<Py_ssize_t> features[size - 1] * LEVELS + level_of(levels[size - 1])]
    return even + odd


cdef class Translator:
    """Holds one query at a time, as what each target feature is worth at each level. Use one per thread."""

    cdef const int32_t[::1] starts, targets
    cdef const float[::1] weights
    cdef float[::1] worth
    cdef int32_t[::1] features, grades
    cdef Py_ssize_t size
    cdef object links

    def __reduce__(self):
        return Translator, (self.links,)

    def __init__(self, links):
        self.links = links
        self.starts, self.targets, self.weights = links.indptr, links.indices, links.data
        self.worth = np.zeros(links.shape[1] * LEVELS, np.float32)
        self.features, self.grades = np.empty((2, links.shape[1] + 1), np.int32)

    cdef void translate(self, Levels queries, Py_ssize_t query) noexcept nogil:
        cdef Py_ssize_t place, entry, link, source, level, size = 0
        cdef float[LEVELS] held
        cdef float *table = &self.worth[0]
        cdef float *worth
        cdef float weight
        cdef int32_t *features = &self.features[0]
        for place in range(self.size):
            memset(table + <Py_ssize_t> features[place] * LEVELS, 0, LEVELS * sizeof(float))
        for entry in range(queries.starts[query], queries.starts[query + 1]):
            source = queries.columns[entry]
            for level in range(LEVELS):
                held[level] = min(level, level_of(queries.levels[entry])) + 1
            for link in range(self.starts[source], self.starts[source + 1]):
                weight, features[size] = self.weights[link], self.targets[link]
                if weight > 0:
                    worth = table + <Py_ssize_t> features[size] * LEVELS
                    size += worth[0] == 0
                    for level in range(LEVELS):
                        worth[level] += weight * held[level]
        self.size = size

    def overlaps(self, Levels queries, Levels documents, const int32_t[:, ::1] candidates):
        """The exact overlap of each query with each of its (queries, n) candidates; 0 where a candidate is -1."""
        result = np.zeros((candidates.shape[0], candidates.shape[1]), np.float32)
        cdef float[:, ::1] overlaps = result
        cdef Py_ssize_t query
        with nogil:
            for query in range(candidates.shape[0]):
                self.translate(queries, query)
                self.compare(documents, &candidates[query, 0], candidates.shape[1], &overlaps[query, 0])
        return result

    cdef void compare(self, Levels documents, const int32_t *chosen, Py_ssize_t count, float *overlaps) noexcept nogil:
        """Write the overlaps of the query that is held with some documents."""
        cdef Py_ssize_t place, start, end
        cdef const float *worth = &self.worth[0]
        for place in range(count if self.size else 0):
            if chosen[place] >= 0:
                start, end = documents.starts[chosen[place]], documents.starts[chosen[place] + 1]
                overlaps[place] = overlap(worth, &documents.columns[start], &documents.levels[start], end - start)

    def shortlist(
        self,
        Levels queries,
        Levels documents,
        Levels postings,
        const float[::1] scales,
        const double[::1] query_days,
        const double[::1] days,
        double window,
        int64_t budget,
        Py_ssize_t size,
    ):
        """For each query, `size` documents with the largest scaled overlap, in no order, and their exact `overlaps`.

        Only about `budget` postings are read for a query: those of the features that are worth most for their
        number. Documents that share none of them fill the list. Documents more than `window` days away are left
        out, and -1 pads a list that is then short. A day that is nan is within any window.
        """
        cdef int32_t[:, ::1] lists = np.full((query_days.shape[0], size), -1, np.int32)
        cdef float[:, ::1] overlaps = np.zeros((query_days.shape[0], size), np.float32)
        cdef float[::1] sums = np.zeros(scales.shape[0], np.float32), keys = np.empty(size, np.float32)
        cdef int32_t[::1] touched = np.empty(scales.shape[0] + 1, np.int32)
        cdef Py_ssize_t query, place, count, kept
        cdef int32_t document
        cdef float key
        with nogil:
            for query in range(query_days.shape[0] if size else 0):
                self.translate(queries, query)
                count, kept = self.accumulate(postings, budget, sums.shape[0], &sums[0], &touched[0]), 0
                for place in range(count):
                    document = touched[place]
                    key = sums[document] * scales[document]
                    if (kept < size or key >= keys[0]) and not fabs(days[document] - query_days[query]) > window:
                        kept = offer(&keys[0], &lists[query, 0], kept, size, key, document)
                for document in range(scales.shape[0]):
                    if kept == size:
                        break
                    if sums[document] == 0 and not fabs(days[document] - query_days[query]) > window:
                        lists[query, kept] = document
                        kept += 1
                for place in range(count):
                    sums[touched[place]] = 0
                self.compare(documents, &lists[query, 0], size, &overlaps[query, 0])
        return lists.base, overlaps.base

    cdef Py_ssize_t accumulate(
        self, Levels postings, int64_t budget, Py_ssize_t documents, float *sums, int32_t *touched
    ) noexcept nogil:
        """Add the best features' worth to the sums of the documents that hold them, and list those documents."""
        cdef int64_t costs[GRADES]
        cdef Py_ssize_t place, feature, entry, document, lowest = 0, chosen = 0, count = 0
        cdef const float *worth
        cdef const int32_t *starts = &postings.starts[0]
        cdef const int32_t *holders = &postings.columns[0]
        cdef const uint8_t *levels = &postings.levels[0]
        cdef int32_t *grades = &self.grades[0]
        # In a small collection, looking through all the sums is quicker than noting each that is touched.
        cdef bint is_chosen, is_small = documents <= 2 * budget
        memset(costs, 0, sizeof(costs))
        for place in range(self.size):
            feature = self.features[place]
            grades[place] = grade(self.worth[feature * LEVELS] / (starts[feature + 1] - starts[feature] + 1))
            costs[grades[place]] += starts[feature + 1] - starts[feature]
            lowest = max(lowest, grades[place] + 1)
        while lowest > 0 and budget > 0:
            lowest -= 1
            budget -= costs[lowest]
        # Lists are made without a branch, which could not be predicted. This one takes the place of the grades.
        for place in range(self.size):
            is_chosen, grades[chosen] = grades[place] >= lowest, self.features[place]
            chosen += is_chosen
        for place in range(chosen):
            feature = grades[place]
            worth = &self.worth[feature * LEVELS]
            for entry in range(starts[feature], starts[feature + 1]):
                document = holders[entry]
                if not is_small:
                    touched[count] = document
                    count += sums[document] == 0
                sums[document] += worth[level_of(levels[entry])]
        for document in range(documents if is_small else 0):
            touched[count] = document
            count += sums[document] != 0
        return count


cdef inline int32_t grade(float worth) noexcept nogil:
    """A logarithm, in quarters of an octave."""
    cdef uint32_t bits
    memcpy(&bits, &worth, sizeof(bits))
    return (bits >> 21) & (GRADES - 1)


cdef inline bint worse(float key, int32_t document, float other_key, int32_t other) noexcept nogil:
    return key < other_key or (key == other_key and document > other)


cdef Py_ssize_t offer(
    float *keys, int32_t *documents, Py_ssize_t kept, Py_ssize_t size, float key, int32_t document
) noexcept nogil:
    """Keep the best `size` documents in a heap with the worst on top, and return how many it holds."""
    cdef Py_ssize_t place = kept, other
    if kept < size:
        while place > 0 and worse(key, document, keys[(place - 1) // 2], documents[(place - 1) // 2]):
            other = (place - 1) // 2
            keys[place], documents[place], place = keys[other], documents[other], other
        kept += 1
    elif worse(keys[0], documents[0], key, document):
        place = 0
        while 2 * place + 1 < size:
            other = 2 * place + 1
            if other + 1 < size and worse(keys[other + 1], documents[other + 1], keys[other], documents[other]):
                other += 1
            if not worse(keys[other], documents[other], key, document):
                break
            keys[place], documents[place], place = keys[other], documents[other], other
    else:
        return kept
    keys[place], documents[place] = key, document
    return kept
