"""Turns bags of words into flat arrays, and count tables back into sparse matrices."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport floor
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint16_t, uint32_t
from records cimport ROW_UNIT, Run, Token

import reprlib

import numpy as np


cdef extern from *:
    """
    static int has_avx2(void), has_avx512(void);
    #if defined(__GNUC__) && defined(__x86_64__)
    static int has_avx2(void) { return __builtin_cpu_supports("avx2"); }
    static int has_avx512(void) {
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
            && __builtin_cpu_supports("avx512vl");
    }
    #elif defined(_M_X64)
    #include <windows.h>
    static int has_avx2(void) { return IsProcessorFeaturePresent(40); }
    static int has_avx512(void) { return IsProcessorFeaturePresent(41); }
    #else
    static int has_avx2(void) { return 0; }
    static int has_avx512(void) { return 0; }
    #endif
    """
    bint has_avx2()
    bint has_avx512()


def instruction_sets():
    """What this processor runs, the fastest first."""
    return ["avx512"] * has_avx512() + ["avx2"] * has_avx2() + ["baseline"]


@cython.boundscheck(True)
def read_bags(documents, Py_ssize_t most_entries, name):
    """Read from an iterator until `most_entries` pairs or documents are in.

    Returns the documents' starts, the (word id, count) pairs, and whether there may be more. The pairs are floats and
    unchecked, so that the caller can say what is wrong with them.
    """
    cdef Py_ssize_t size = 0
    cdef double[:, ::1] pairs = np.empty((256, 2))
    cdef double word, count
    starts = [0]
    for document in documents:
        try:
            for word, count in document:
                if size == pairs.shape[0]:
                    pairs = np.concatenate((pairs, pairs))
                pairs[size, 0], pairs[size, 1] = word, count
                size += 1
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(
                f"Each document of {name} must be a list of (word id, count) pairs, as Dictionary.doc2bow() gives, "
                f"but one is {reprlib.repr(document)}."
            ) from error
        starts.append(size)
        if max(size, len(starts)) > most_entries:
            return np.array(starts, np.int64), pairs.base[:size], True
        PyErr_CheckSignals()
    return np.array(starts, np.int64), pairs.base[:size], False


cdef inline bint is_whole(double value, double limit) noexcept:
    return 0 <= value < limit and value == floor(value)


def as_whole_numbers(const double[:, ::1] pairs, double words):
    """Word ids and counts as int32, and the first pair in which one is out of range or not whole, or -1."""
    table = np.empty((2, pairs.shape[0]), np.int32)
    cdef int32_t[:, ::1] out = table
    cdef Py_ssize_t index
    for index in range(pairs.shape[0]):
        if not (is_whole(pairs[index, 0], words) and is_whole(pairs[index, 1], INT32_MAX)):
            return None, None, index
        out[0, index], out[1, index] = <int32_t>pairs[index, 0], <int32_t>pairs[index, 1]
    return table[0], table[1], -1


def place_tokens(
    const int64_t[::1] starts, const int32_t[::1] words, const int32_t[::1] counts, const int64_t[::1] group_of,
    const int64_t[::1] first_row, int64_t[::1] dealt, const int32_t[::1] row_block, const int64_t[::1] row_start,
    int64_t[:, ::1] cursor, Token[::1] tokens,
):
    """Counting sort of a chunk's tokens by (block of rows, word); with `tokens=None` it only counts.

    A group of documents deals its tokens in turn to its rows, `first_row[group]` up to `first_row[group + 1]`.
    """
    cdef Py_ssize_t document, entry, group, row, rows, _
    cdef bint counting = tokens is None
    cdef int64_t* position
    with nogil:
        for document in range(starts.shape[0] - 1):
            group = group_of[document]
            row, rows = first_row[group], first_row[group + 1] - first_row[group]
            for entry in range(starts[document], starts[document + 1]):
                for _ in range(counts[entry]):
                    if rows > 1:
                        row = first_row[group] + dealt[group] % rows
                        dealt[group] += 1
                    position = &cursor[row_block[row], words[entry]]
                    if not counting:
                        tokens[position[0]].row = <uint32_t>row_start[row]
                    position[0] += 1


def list_document_counts(
    const uint16_t[::1] documents, const int64_t[::1] row_start, bint packed, Py_ssize_t topics,
    int64_t[::1] starts, int32_t[::1] found_topics, float[::1] found_counts,
):
    """Write the rows' counts as a CSR matrix. The outputs need one entry to spare."""
    cdef Py_ssize_t row, index, size = 0
    cdef const uint16_t* counts
    cdef const uint32_t* entries
    with nogil:
        for row in range(row_start.shape[0] - 1):
            starts[row] = size
            counts = &documents[row_start[row] * ROW_UNIT]
            entries = <const uint32_t*>counts
            if packed:
                for index in range(1, <Py_ssize_t>(entries[0] >> 16) + 1):
                    found_topics[size], found_counts[size] = entries[index] >> 16, entries[index] & 0xFFFF
                    size += 1
            else:
                for index in range(topics):
                    found_topics[size], found_counts[size] = index, counts[index]
                    size += counts[index] != 0
        starts[row_start.shape[0] - 1] = size


def sum_document_counts(const uint16_t[::1] documents, const int64_t[::1] row_start, bint packed):
    """Each row's tokens."""
    cdef int64_t[::1] sums = np.zeros(row_start.shape[0] - 1, np.int64)
    cdef Py_ssize_t row, index
    with nogil:
        for row in range(sums.shape[0]):
            for index in range(row_start[row] * ROW_UNIT >> packed, row_start[row + 1] * ROW_UNIT >> packed):
                sums[row] += (<const uint32_t*>&documents[0])[index] & 0xFFFF if packed else documents[index]
    return np.asarray(sums)


def sort_packed(uint16_t[::1] documents, const int64_t[::1] row_start):
    """Put each row's entries in the order of their topics, by insertion, since most already are."""
    cdef Py_ssize_t row, index, place
    cdef uint32_t* entries
    cdef uint32_t entry
    with nogil:
        for row in range(row_start.shape[0] - 1):
            entries = <uint32_t*>&documents[row_start[row] * ROW_UNIT]
            for index in range(2, <Py_ssize_t>(entries[0] >> 16) + 1):
                entry, place = entries[index], index
                while place > 1 and entries[place - 1] > entry:
                    entries[place] = entries[place - 1]
                    place -= 1
                entries[place] = entry


def within_bounds(const Token[::1] tokens, const Run[::1] runs, Py_ssize_t topics, const int32_t[::1] edges):
    """Whether every token of `runs` has one of the topics, and one of its word's `edges`."""
    cdef Py_ssize_t run, index
    for run in range(runs.shape[0]):
        for index in range(runs[run].start, runs[run].start + runs[run].size):
            if tokens[index].topic >= topics or tokens[index].edge >= edges[runs[run].word]:
                return False
    return True
