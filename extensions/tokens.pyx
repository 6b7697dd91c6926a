"""The loops over every token of a text."""

from cpython.dict cimport PyDict_GetItemWithError
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t

import numpy as np


def number_tokens(documents, dict known, dict new, remedy="", Py_ssize_t enough=-1):
    """Where each document starts, and each token's number in `known`, or else in `new`, which counts on from it.

    Tokens in neither are added to `new`. It stops after the document that makes `enough` tokens. `remedy` is for
    the error about a token that is no string.
    """
    cdef int32_t[::1] numbers = np.empty(64, np.int32)
    cdef Py_ssize_t size = 0, first_new = len(known)
    cdef PyObject* found
    cdef list starts = [0]
    for document in documents:
        for token in document:
            if not isinstance(token, str):
                raise ValueError(f"A token is {repr(token)[:60]}, not a string. {remedy}")
            if size == numbers.shape[0]:
                numbers = np.concatenate((numbers, numbers))
            found = PyDict_GetItemWithError(known, token) if first_new else NULL
            if found == NULL:
                found = PyDict_GetItemWithError(new, token)
            numbers[size] = <object>found if found != NULL else new.setdefault(token, first_new + len(new))
            size += 1
        starts.append(size)
        if 0 <= enough <= size:
            break
    return np.array(starts, np.int64), numbers.base[:size]


def looked_up(pieces, cache):
    """The words that `cache`, a dict of tuples that may fill itself, has for the pieces, end to end."""
    cdef list words = []
    cdef PyObject* found
    for piece in pieces:
        found = PyDict_GetItemWithError(cache, piece)
        for word in <tuple?>(<object>found if found != NULL else cache[piece]):
            words.append(word)
    return words


def values_of(list keys, cache):
    """What `cache`, a dict that may fill itself, has for each key."""
    cdef list values = []
    cdef PyObject* found
    for key in keys:
        found = PyDict_GetItemWithError(cache, key)
        values.append(<object>found if found != NULL else cache[key])
    return values


def only_tokens(words):
    """The items that are plain strings, without those of a subclass."""
    return [word for word in words if type(word) is str]


def token_numbers(list words, dict numbers):
    """The number of each plain string in `numbers`, which gains those that it lacks, and -1 for any other word."""
    cdef int32_t[::1] found = np.empty(len(words), np.int32)
    cdef Py_ssize_t place
    for place, word in enumerate(words):
        found[place] = numbers.setdefault(word, len(numbers)) if type(word) is str else -1
    return found.base


def places_of(list words, type kind, wanted):
    """Where the words are that have exactly this type and are in `wanted`."""
    cdef Py_ssize_t place
    return [place for place, word in enumerate(words) if type(word) is kind and word in wanted]


def longest_phrases(list words, list keys, tokens, set prefixes, joiner, anywhere, type stop):
    """The start, end and token of each longest match from left to right, as `Phrases` describes them."""
    cdef list found = []
    cdef Py_ssize_t start = 0, end, longest, size = min(len(words), len(keys))
    cdef bint has_token, has_stop
    while start < size:
        key, end, longest = keys[start], start + 1, 0
        has_token, has_stop = type(words[start]) is str, type(words[start]) is stop
        while end < size and key in prefixes and keys[end]:
            key = key + joiner + keys[end]
            has_token |= type(words[end]) is str
            has_stop |= type(words[end]) is stop
            end += 1
            if key in tokens and (not has_stop or (has_token and len(key) > 2) or key in anywhere):
                longest, token = end, tokens[key]
        if longest:
            found.append((start, longest, token))
        start = max(longest, start + 1)
    return found


def numbered(list items, dict numbers):
    """The number of each item in `numbers`, which gains those that it lacks."""
    cdef int32_t[::1] found = np.empty(len(items), np.int32)
    cdef Py_ssize_t place
    for place, item in enumerate(items):
        found[place] = numbers.setdefault(item, len(numbers))
    return found.base


def count_rows(const int32_t[::1] tokens, const int64_t[::1] starts, Py_ssize_t words):
    """The counts, words and row starts of a sparse matrix, with a row for the tokens between each two `starts`.

    A token is a number below `words`. Negative ones are left out. The words of a row are in no order.
    """
    cdef int32_t[::1] counts = np.empty(tokens.shape[0], np.int32), columns = np.empty(tokens.shape[0], np.int32)
    cdef int64_t[::1] rows = np.zeros(starts.shape[0], np.int64), cells = np.full(words, -1, np.int64)
    cdef Py_ssize_t row, place, size = 0
    cdef int32_t word
    with nogil:
        for row in range(starts.shape[0] - 1):
            for place in range(starts[row], starts[row + 1]):
                word = tokens[place]
                if word < 0:
                    continue
                if cells[word] < rows[row]:
                    cells[word], columns[size], counts[size] = size, word, 0
                    size += 1
                counts[cells[word]] += 1
            rows[row + 1] = size
    return counts.base[:size].copy(), columns.base[:size].copy(), rows.base


def add_columns(const int32_t[::1] columns, const int32_t[::1] counts, int64_t[::1] cells, int64_t[::1] sums):
    """Add how many cells each column of a sparse matrix has, and their sum."""
    cdef Py_ssize_t cell
    for cell in range(columns.shape[0]):
        cells[columns[cell]] += 1
        sums[columns[cell]] += counts[cell]
