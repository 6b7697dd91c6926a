"""Works on words that lie in one buffer of UTF-8, without making a string for each.

Word `i` is `data[spans[i, 0]:spans[i, 1]]`. `PADDING` bytes follow the last, so that as many can be read anywhere.
Most words are that short, and a loop over their own bytes would mispredict its end.
"""

from cpython.unicode cimport (
    PyUnicode_DATA,
    PyUnicode_DecodeUTF8,
    PyUnicode_GET_LENGTH,
    PyUnicode_KIND,
    PyUnicode_READ,
)
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

include "utf8.pxi"

# These are the kinds of character in `lowered`.
cpdef enum:
    PLAIN = 1
    INNER = 2
    MARK = 4
    SPECIAL = 8

cdef enum:
    KEY_BYTES = 7
    FEW = 64  # Up to this many words, comparing each two is quicker than counting their bytes.


def pack(list words):
    """Return the data and the spans of some strings. None counts as the empty one."""
    cdef int64_t[:, ::1] spans = np.empty((len(words), 2), np.int64)
    cdef uint8_t[::1] data = np.empty(8 * len(words) + PADDING, np.uint8)
    cdef Py_ssize_t word, at, length, size = 0
    cdef void* characters
    cdef int kind
    for word in range(spans.shape[0]):
        text, spans[word, 0] = words[word], size
        if isinstance(text, str):
            length, kind, characters = PyUnicode_GET_LENGTH(text), PyUnicode_KIND(text), PyUnicode_DATA(text)
            if size + 4 * length + PADDING > data.shape[0]:
                data = enlarged(data, size + 4 * length + PADDING)
            for at in range(length):
                size += write_character(&data[size], PyUnicode_READ(kind, characters, at))
        elif text is not None:
            raise ValueError(f"An entry has {text!r} in place of a word. Give strings, or None for no word.")
        spans[word, 1] = size
    return data.base[:size + PADDING], spans.base


def unpack(const uint8_t[::1] data, const int64_t[:, ::1] spans):
    """Return the words as strings."""
    cdef Py_ssize_t word
    return [
        PyUnicode_DecodeUTF8(<const char*>&data[spans[word, 0]], spans[word, 1] - spans[word, 0], "surrogatepass")
        for word in range(spans.shape[0])
    ]


def containing(const uint8_t[::1] data, const int64_t[:, ::1] spans, str characters):
    """Return the places of the words that have any of these characters."""
    cdef uint8_t[::1] wanted = np.zeros(0x110000, np.uint8), found = np.zeros(spans.shape[0], np.uint8)
    cdef uint8_t[::1] last_bytes = np.zeros(256, np.uint8)
    cdef Py_ssize_t word, at, end
    cdef uint8_t may_have
    for character in characters:
        wanted[ord(character)] = 1
        last_bytes[<uint8_t>bytearray(character, "utf-8").pop()] = 1
    for word in range(spans.shape[0]):
        end, may_have = spans[word, 1], spans[word, 1] - spans[word, 0] > PADDING
        for at in range(PADDING):
            may_have |= last_bytes[data[spans[word, 0] + at]]
        at = spans[word, 0]
        while may_have and at < end:
            found[word] |= wanted[read_character(&data[0], &at)]
    return np.flatnonzero(found.base.view(bool))


def lowered(const uint8_t[::1] data, const int64_t[:, ::1] spans, uint16_t[::1] lower, uint8_t[::1] kinds, describe):
    """Replace each character by its entry in `lower`. Return the data, the spans and the union of each word's kinds.

    The two tables cover 16 bits, and `describe(character)` gives their entries where the kind is still 0. Any higher
    character is SPECIAL, and so is an INNER one at either end of a word or beside another.
    """
    cdef int64_t[:, ::1] new_spans = np.empty((spans.shape[0], 2), np.int64)
    cdef uint8_t[::1] new_data = np.empty(data.shape[0], np.uint8), found = np.empty(spans.shape[0], np.uint8)
    cdef Py_ssize_t word, at, end, size = 0
    cdef uint32_t code
    cdef uint8_t before, seen, stray
    cdef uint8_t* out
    for word in range(spans.shape[0]):
        at, end, before, seen, stray = spans[word, 0], spans[word, 1], INNER, 0, 0
        if size + 3 * (end - at) + PADDING > new_data.shape[0]:
            new_data = enlarged(new_data, size + 3 * (end - at) + PADDING)
        new_spans[word, 0], out = size, &new_data[0]
        if (end - at <= 16) & is_a_to_z(&data[at], end - at) & is_a_to_z(&data[at + 8], end - at - 8):
            memcpy(out + size, &data[at], 16)
            size, at = size + end - at, end
        while at < end:
            code = read_character(&data[0], &at)
            if code > 0xFFFF:
                seen |= SPECIAL
                break
            if not kinds[code]:
                lower[code], kinds[code] = describe(chr(code))
            stray |= before & kinds[code]
            before = kinds[code]
            seen |= before
            size += write_character(out + size, lower[code])
        new_spans[word, 1], found[word] = size, seen | (SPECIAL if (stray | before) & seen & INNER else 0)
    return new_data.base[:size + PADDING], new_spans.base, found.base


cdef inline bint is_a_to_z(const uint8_t* data, Py_ssize_t size) noexcept nogil:
    """Say whether the first bytes, up to eight, are all lower-case letters of ASCII."""
    cdef uint64_t ones = 0x0101010101010101, own = eight_bytes(data) & first_bytes(size)
    cdef uint64_t from_a = own + (0x80 - ord("a")) * ones, past_z = own + (0x7F - ord("z")) * ones
    return not (own | past_z | ~from_a) & 0x80 * ones & first_bytes(size)


cdef struct Item:
    uint64_t key
    int32_t word


cdef struct Run:
    int32_t start, end
    int64_t depth  # The words of a run agree in this many bytes.


def ranked(const uint8_t[::1] data, const int64_t[:, ::1] spans):
    """Return one place of each distinct word, in sorted order, and each word's rank among them.

    Words are sorted by their first bytes, and then each run that agrees in those by the next. UTF-8 has the order of
    Python's strings.
    """
    cdef int32_t count = spans.shape[0], at, start, pending = count > 1, distinct = 0
    cdef uint8_t[::1] memory = np.empty(2 * sizeof(Item) * count + sizeof(Run) * (count // 2 + 1), np.uint8)
    cdef Item* items = <Item*>&memory[0]
    cdef Item* spare = items + count
    cdef Run* runs = <Run*>(spare + count)
    cdef uint8_t[::1] is_repeat = np.zeros(count + 1, np.uint8)
    cdef int32_t[::1] ranks = np.empty(count, np.int32), places = np.empty(count, np.int32)
    cdef bint is_same, goes_on
    cdef Run run
    for at in range(count):
        items[at].word = at
    runs[0] = Run(0, count, 0)
    while pending:
        pending -= 1
        run = runs[pending]
        for at in range(run.start, run.end):
            items[at].key = sort_key(&data[0], &spans[items[at].word, 0], run.depth)
        if run.end - run.start > FEW:
            radix_sort(items + run.start, spare, run.end - run.start)
        else:
            comparison_sort(items + run.start, spare, run.end - run.start)
        start = run.start
        for at in range(run.start + 1, run.end + 1):
            is_same = at < run.end and items[at].key == items[at - 1].key
            goes_on = items[at - 1].key & 0xFF > KEY_BYTES
            runs[pending] = Run(start, at, run.depth + KEY_BYTES)
            pending += (not is_same) & goes_on & (at - start > 1)
            is_repeat[at] |= is_same & (not goes_on)
            start = start if is_same else at
    for at in range(count):
        distinct += not is_repeat[at]
        ranks[items[at].word], places[distinct - 1] = distinct - 1, items[at].word
    return places.base[:distinct], ranks.base


cdef inline uint64_t sort_key(const uint8_t* data, const int64_t* span, int64_t depth) noexcept nogil:
    """Return a word's next seven bytes, and then how many it has left, up to eight."""
    cdef int64_t left = min(span[1] - span[0] - depth, KEY_BYTES + 1)
    return eight_bytes(data + span[0] + depth) & first_bytes(min(left, KEY_BYTES)) | left


cdef void radix_sort(Item* items, Item* spare, int32_t count) noexcept nogil:
    """Sort by each byte of the keys in turn, from the last. Eight passes leave the result in `items`."""
    cdef int32_t[8][256] starts
    cdef int32_t at, byte, start, size
    cdef int32_t* place
    memset(starts, 0, sizeof(starts))
    for at in range(count):
        for byte in range(8):
            starts[byte][<uint8_t>(items[at].key >> 8 * byte)] += 1
    for byte in range(8):
        start = 0
        for at in range(256):
            size, starts[byte][at] = starts[byte][at], start
            start += size
        for at in range(count):
            place = &starts[byte][<uint8_t>(items[at].key >> 8 * byte)]
            spare[place[0]] = items[at]
            place[0] += 1
        items, spare = spare, items


cdef void comparison_sort(Item* items, Item* spare, int32_t count) noexcept nogil:
    """Place each of `FEW` items by the number of smaller keys, which takes no branch."""
    cdef int32_t[FEW] equals
    cdef int32_t at, other, place
    for at in range(count):
        spare[at], equals[at] = items[at], 0
    for at in range(count):
        place = 0
        for other in range(count):
            place += spare[other].key < spare[at].key
        items[place + equals[place]] = spare[at]
        equals[place] += 1
