"""Spells and counts the features of words. A dictionary brings very many, and nearly all are plain lower case."""

from cpython.unicode cimport Py_UNICODE_ISDECIMAL, PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

import numpy as np

include "utf8.pxi"

cpdef enum:
    STEM_LETTERS = 4


cdef class Spellings:
    """A growing list of packed words, as words.pyx describes them."""

    cdef uint8_t[::1] data
    cdef int64_t[:, ::1] spans
    cdef Py_ssize_t count, size

    def __init__(self, Py_ssize_t expected):
        self.data, self.spans = np.empty(8 * expected + PADDING, np.uint8), np.empty((expected, 2), np.int64)

    cdef int add(self, const uint8_t* word, Py_ssize_t size) except -1:
        if self.size + size + PADDING > self.data.shape[0]:
            self.data = enlarged(self.data, self.size + size + PADDING)
        if self.count == self.spans.shape[0]:
            self.spans = enlarged(self.spans, self.count + 1)
        memcpy(&self.data[self.size], word, size)
        self.spans[self.count, 0], self.spans[self.count, 1] = self.size, self.size + size
        self.count, self.size = self.count + 1, self.size + size
        return 0


def spell_features(
    const uint8_t[::1] data, const int64_t[:, ::1] spans, features_of, const uint32_t[::1] letters, Py_UCS4 mark
):
    """Return where each packed token's features start, and the data and the spans of those features.

    `letters` maps the code of each plain lower-case letter to that of the letter without accents, and any other to
    0. A token of such letters has itself and its stem, after `mark`, as features. Other tokens go to `features_of`.
    """
    cdef Spellings features = Spellings(2 * spans.shape[0])
    cdef int32_t[::1] starts = np.zeros(spans.shape[0] + 1, np.int32)
    cdef uint8_t[4 * (STEM_LETTERS + 1)] stem
    cdef Py_ssize_t token, start, end, at, size, length
    cdef uint32_t letter
    cdef bytes encoded
    for token in range(spans.shape[0]):
        start, end, size, length, letter = spans[token, 0], spans[token, 1], write_character(stem, mark), 0, 0
        at = start
        while at < end:
            letter = read_character(&data[0], &at)
            letter = letters[letter] if letter < letters.shape[0] else 0
            if not letter:
                break
            if length < STEM_LETTERS:
                size, length = size + write_character(stem + size, letter), length + 1
        if letter:
            features.add(&data[start], end - start)
            features.add(stem, size)
        else:
            for feature in features_of(PyUnicode_DecodeUTF8(<const char*>&data[start], end - start, "surrogatepass")):
                encoded = feature.encode("utf-8", "surrogatepass")
                features.add(encoded, len(encoded))
        starts[token + 1] = <int32_t>features.count
    return starts.base, (features.data.base, features.spans.base[:features.count])


def digit_places(str text):
    """Return where each run of decimal digits starts, in any script."""
    cdef list places = []
    cdef Py_ssize_t place
    cdef Py_UCS4 character
    cdef bint is_digit = False, after_digit
    for place, character in enumerate(text):
        after_digit, is_digit = is_digit, <uint32_t>character - ord("0") < 10U
        if <uint32_t>character > 0xFF:
            is_digit = Py_UNICODE_ISDECIMAL(character)
        if is_digit and not after_digit:
            places.append(place)
    return places


def count_levels(
    const int64_t[::1] starts,
    const int32_t[::1] tokens,
    const int32_t[::1] feature_starts,
    const int32_t[::1] features,
    const uint8_t[::1] level_of_count,
    uint8_t[::1] counts,
):
    """Return the levels, the columns and the row starts of a (documents, features) matrix.

    Documents are runs of `tokens`, and each token has a run of `features`. `counts` has a zero for each feature to
    keep, and is left so. A count past the end of `level_of_count` has its last level.
    """
    cdef Py_ssize_t row, at, place, feature, size = 0, most = level_of_count.shape[0] - 1
    for at in range(starts[0], starts[starts.shape[0] - 1]):
        size += feature_starts[tokens[at] + 1] - feature_starts[tokens[at]]
    cdef int32_t[::1] rows = np.zeros(starts.shape[0], np.int32), columns = np.empty(size + 1, np.int32)
    cdef uint8_t[::1] levels = np.empty(size, np.uint8)
    size = 0
    for row in range(starts.shape[0] - 1):
        for at in range(starts[row], starts[row + 1]):
            for place in range(feature_starts[tokens[at]], feature_starts[tokens[at] + 1]):
                feature = columns[size] = features[place]
                if 0 <= feature < counts.shape[0]:
                    size += counts[feature] == 0
                    counts[feature] += counts[feature] < most
        for place in range(rows[row], size):
            levels[place], counts[columns[place]] = level_of_count[counts[columns[place]]], 0
        rows[row + 1] = <int32_t>size
    return levels.base[:size].copy(), columns.base[:size].copy(), rows.base
