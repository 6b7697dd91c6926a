"""Sorts and joins pairs of word ids by counting, in time that is linear in the pairs and the words."""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np


cdef int32_t[::1] group_starts(const int32_t[::1] ids, Py_ssize_t size):
    """Return where each id's rows would start if they were sorted, and then their end. An id of -1 has none."""
    cdef int32_t[::1] starts = np.zeros(size + 1, np.int32)
    cdef Py_ssize_t at
    for at in range(ids.shape[0]):
        starts[ids[at] + 1] += ids[at] >= 0
    for at in range(size):
        starts[at + 1] += starts[at]
    return starts


cdef regrouped(const int32_t[::1] ids, const int32_t[::1] others, const double[::1] weights):
    """Sort rows by their ids, keeping the order of equal ones. `weights` may be empty."""
    cdef int32_t[::1] starts = group_starts(ids, np.max(ids, initial=0) + 1), free = starts.copy()
    cdef int32_t[::1] new_others = np.empty(ids.shape[0], np.int32)
    cdef double[::1] new_weights = np.empty(weights.shape[0])
    cdef Py_ssize_t row, place
    for row in range(ids.shape[0]):
        place = free[ids[row]]
        free[ids[row]] += 1
        new_others[place] = others[row]
        if weights.shape[0]:
            new_weights[place] = weights[row]
    return group_ids(starts), new_others.base, new_weights.base


cdef group_ids(const int32_t[::1] starts):
    """Return the id of each row, in their sorted order."""
    cdef int32_t[::1] ids = np.zeros(starts[starts.shape[0] - 1] + 1, np.int32)
    cdef Py_ssize_t at
    cdef int32_t last = 0
    for at in range(starts.shape[0] - 1):
        ids[starts[at]] = <int32_t>at
    for at in range(ids.shape[0]):
        last = ids[at] = max(last, ids[at])
    return ids.base[:ids.shape[0] - 1]


def merged_pairs(left, right, weight, bint add):
    """Return each pair once, sorted by its ids, with the sum of its weights or else the largest."""
    # Most dictionaries have one weight, which need not be moved.
    cdef bint is_weighted = add or not len(weight) or weight.min() != weight.max()
    moved = np.ascontiguousarray(weight if is_weighted else weight[:0], np.float64)
    if (right[1:] < right[:len(right) - 1]).any():
        right, left, moved = regrouped(right, left, moved)
    left, right, moved = regrouped(left, right, moved)
    cdef int32_t[::1] lefts = left, rights = right
    cdef double[::1] weights = moved
    cdef Py_ssize_t row, last = 0
    for row in range(1, lefts.shape[0]):
        if (lefts[row] != lefts[last]) | (rights[row] != rights[last]):
            last += 1
            lefts[last], rights[last] = lefts[row], rights[row]
            if is_weighted:
                weights[last] = weights[row]
        elif is_weighted:
            weights[last] = weights[last] + weights[row] if add else max(weights[last], weights[row])
    return left[:last + 1], right[:last + 1], moved[:last + 1] if is_weighted else np.full(last + 1, weight[0], float)


def renumbered(const int32_t[::1] ids, Py_ssize_t size):
    """Return 0 and the other ids below `size` that occur, in order, and each id as an index into them."""
    cdef int32_t[::1] places = np.zeros(size, np.int32), new_ids = np.empty(ids.shape[0], np.int32)
    cdef int32_t[::1] used = np.zeros(size + 1, np.int32)
    cdef Py_ssize_t at, count = 1
    cdef int32_t occurs
    for at in range(ids.shape[0]):
        places[ids[at]] = 1
    places[0] = 0
    for at in range(1, size):
        occurs = places[at]
        used[count], places[at] = <int32_t>at, <int32_t>count
        count += occurs
    for at in range(ids.shape[0]):
        new_ids[at] = places[ids[at]]
    return used.base[:count], new_ids.base


def usable_pairs(
    const int32_t[::1] left,
    const int32_t[::1] right,
    const double[:] weight,
    const uint8_t[::1] left_usable,
    const uint8_t[::1] right_usable,
):
    """Say which rows have a weight and two usable words, and which words of each side are in such a row."""
    cdef uint8_t[::1] kept = np.zeros(left.shape[0], bool)
    cdef uint8_t[::1] lefts = np.zeros(left_usable.shape[0], bool), rights = np.zeros(right_usable.shape[0], bool)
    cdef Py_ssize_t row
    for row in range(left.shape[0]):
        if left_usable[left[row]] and right_usable[right[row]] and weight[row] > 0:
            kept[row] = lefts[left[row]] = rights[right[row]] = True
    return kept.base, lefts.base, rights.base


def joined(const int32_t[::1] keys, const int32_t[::1] others, int64_t most):
    """Return every (i, j) with `keys[i] == others[j]` in order, as two arrays, unless there are more than `most`."""
    cdef int32_t[::1] starts = group_starts(others, max(np.max(keys, initial=0), np.max(others, initial=0)) + 1)
    cdef int32_t[::1] free = starts.copy(), order = np.empty(others.shape[0], np.int32)
    cdef Py_ssize_t row, place
    cdef int64_t size = 0
    for row in range(others.shape[0]):
        if others[row] >= 0:
            order[free[others[row]]] = <int32_t>row
            free[others[row]] += 1
    for row in range(keys.shape[0]):
        size += starts[keys[row] + 1] - starts[keys[row]]
    if size > most:
        raise ValueError(f"This makes {size:,} word pairs, and the limit is {most:,}. Use fewer entries.")
    cdef int32_t[::1] rows = np.empty(size, np.int32), found = np.empty(size, np.int32)
    size = 0
    for row in range(keys.shape[0]):
        for place in range(starts[keys[row]], starts[keys[row] + 1]):
            rows[size], found[size] = <int32_t>row, order[place]
            size += 1
    return rows.base, found.base
