"""Numbers the distinct cells of a text, or the distinct words of a list. Both are packed as words.pyx describes."""

from cpython.unicode cimport Py_UNICODE_ISSPACE
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

import numpy as np

include "utf8.pxi"

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15

cdef enum:
    BATCH = 1024
    MOST_EXPECTED = 1 << 17  # Longer lists mostly repeat their words.


cdef struct Slot:
    uint32_t hash
    int32_t word


cdef class Numbering:
    """A hash table that numbers words in the order in which it meets them. Word 0 is the empty one."""

    cdef uint8_t[::1] data
    cdef int64_t[::1] ends
    cdef int64_t[::1] slots
    cdef readonly int32_t count

    def __init__(self, Py_ssize_t expected):
        expected = min(expected, MOST_EXPECTED)
        self.data, self.ends = np.empty(12 * expected + PADDING, np.uint8), np.empty(2 * expected + 1, np.int64)
        self.ends[0], self.count = 0, 1
        self.slots = np.zeros(1 << (<object>expected).bit_length(), np.int64)

    def words(self):
        """Return the data and the spans."""
        spans = np.empty((self.count, 2), np.int64)
        spans[0, 0], spans[1:, 0], spans[:, 1] = 0, self.ends.base[:self.count - 1], self.ends.base[:self.count]
        return self.data.base[:self.ends[self.count - 1] + PADDING], spans

    def numbers(self, const uint8_t[::1] data, const int64_t[:, ::1] spans, bint add=True):
        """Return the number of each word. Without `add`, a new one has that of the empty word."""
        cdef int32_t[::1] numbers = np.empty(spans.shape[0], np.int32)
        cdef Py_ssize_t first
        for first in range(0, spans.shape[0], BATCH):
            self.number(&data[0], &spans[first, 0], min(BATCH, spans.shape[0] - first), add, &numbers[first])
        return numbers.base

    cdef int number(
        self, const uint8_t* text, const int64_t* spans, Py_ssize_t count, bint add, int32_t* numbers
    ) except -1:
        """Write the numbers of at most `BATCH` words."""
        cdef uint32_t[BATCH] hashes
        cdef Py_ssize_t word, size, slot, room = 0
        for word in range(count):
            size = spans[2 * word + 1] - spans[2 * word]
            hashes[word], room = hash_of(text + spans[2 * word], size), room + size
        if add:
            self.reserve(count, room)
        cdef Slot* slots = <Slot*>&self.slots[0]
        cdef uint8_t* data = &self.data[0]
        cdef int64_t* ends = &self.ends[0]
        cdef Py_ssize_t mask = self.slots.shape[0] - 1
        cdef const uint8_t* own
        cdef int32_t found
        # With no branch to mispredict, this loop brings many words into the cache at once.
        for word in range(count):
            numbers[word] = data[ends[max(slots[hashes[word] & mask].word - 1, 0)]]
        for word in range(count):
            own, size, slot = text + spans[2 * word], spans[2 * word + 1] - spans[2 * word], hashes[word] & mask
            found = slots[slot].word if size else 0
            while found and not (
                slots[slot].hash == hashes[word]
                and ends[found] - ends[found - 1] == size
                and are_equal(data + ends[found - 1], own, size)
            ):
                slot = (slot + 1) & mask
                found = slots[slot].word
            if add and size and not found:
                found, self.count = self.count, self.count + 1
                slots[slot], ends[found] = Slot(hashes[word], found), ends[found - 1] + size
                memcpy(data + ends[found - 1], own, PADDING)
                if size > PADDING:
                    memcpy(data + ends[found - 1], own, size)
            numbers[word] = found
        return 0

    cdef int reserve(self, Py_ssize_t words, Py_ssize_t size) except -1:
        """Make room for this many more words and bytes."""
        words, size = words + self.count, size + self.ends[self.count - 1] + PADDING
        if size > self.data.shape[0]:
            self.data = enlarged(self.data, size)
        if words > self.ends.shape[0]:
            self.ends = enlarged(self.ends, words)
        if 3 * words < 2 * self.slots.shape[0]:
            return 0
        cdef int64_t[::1] before = self.slots
        self.slots = np.zeros(2 << (<object>words).bit_length(), np.int64)
        cdef Slot* old = <Slot*>&before[0]
        cdef Slot* new = <Slot*>&self.slots[0]
        cdef Py_ssize_t at, slot, mask = self.slots.shape[0] - 1
        for at in range(before.shape[0]):
            if old[at].word:
                slot = old[at].hash & mask
                while new[slot].word:
                    slot = (slot + 1) & mask
                new[slot] = old[at]
        return 0


cdef inline uint32_t hash_of(const uint8_t* word, Py_ssize_t size) noexcept nogil:
    cdef uint64_t state = mixed(mixed(size, word, size), word + 8, size - 8)
    cdef Py_ssize_t at
    for at in range(16, size, 8):
        state = mixed(state, word + at, size - at)
    return state >> 32


cdef inline uint64_t mixed(uint64_t state, const uint8_t* word, Py_ssize_t size) noexcept nogil:
    state ^= eight_bytes(word) & first_bytes(size)
    return (state ^ state >> 32) * MULTIPLIER


cdef inline bint are_equal(const uint8_t* a, const uint8_t* b, Py_ssize_t size) noexcept nogil:
    cdef uint64_t first = (eight_bytes(a) ^ eight_bytes(b)) & first_bytes(size)
    cdef uint64_t second = (eight_bytes(a + 8) ^ eight_bytes(b + 8)) & first_bytes(size - 8)
    return not first | second and (size <= 16 or memcmp(a, b, size) == 0)


def split_cells(list blocks, str delimiter):
    """Return the distinct cells, every cell's number, and how many cells each row has and fills.

    Rows are lines, and each block of text holds whole ones. The delimiter is one ASCII character; a run of spaces
    counts as one. Cells are stripped of white space.
    """
    cdef Numbering numbering = Numbering(sum(map(len, blocks)) // 8)
    parts = [split_block(block, ord(delimiter), numbering) for block in blocks or [""]]
    cdef int32_t[::1] cells, widths
    cells, widths = map(np.concatenate, zip(*parts))
    cdef int64_t[:, ::1] spans
    data, spans = numbering.words()
    cdef uint8_t[::1] is_filled = strip(data, spans)
    cdef int32_t[::1] filled = np.empty(widths.shape[0], np.int32)
    cdef Py_ssize_t row, at, start = 0, count
    for row in range(widths.shape[0]):
        count = 0
        for at in range(start, start + widths[row]):
            count += is_filled[cells[at]]
            cells[at] *= is_filled[cells[at]]
        filled[row], start = count, start + widths[row]
    return (data, spans.base), cells.base, widths.base, filled.base


cdef tuple split_block(str block, uint8_t delimiter, Numbering numbering):
    cdef bytes encoded = block.encode() + (b"" if block.endswith("\n") else b"\n") + bytes(PADDING)
    cdef const uint8_t* text = encoded
    cdef Py_ssize_t at, start = 0, size = 0, row = 0, row_start = 0, cuts = 0, length = len(encoded) - PADDING
    cdef int64_t[::1] breaks = np.empty(length, np.int64)
    cdef uint8_t[::1] is_break = np.zeros(256, np.uint8)
    is_break[delimiter] = is_break[ord("\n")] = 1
    for at in range(length):
        breaks[cuts] = at
        cuts += is_break[text[at]]
    cdef int32_t[::1] widths = np.empty(cuts, np.int32)
    cdef int64_t[:, ::1] spans = np.empty((cuts, 2), np.int64)
    for at in range(cuts):
        spans[size, 0], spans[size, 1] = start, breaks[at]
        size += (start < breaks[at]) | (delimiter != b" ")
        start = breaks[at] + 1
        if text[breaks[at]] == b"\n":
            widths[row], row_start = size - row_start, size
            row += 1
    return numbering.numbers(encoded, spans[:size]), widths.base[:row].copy()


cdef uint8_t[::1] strip(const uint8_t[::1] data, int64_t[:, ::1] spans):
    """Move the spans past any white space at the words' ends, and say of each whether anything is left."""
    cdef uint8_t[::1] is_filled = np.empty(spans.shape[0], np.uint8)
    cdef Py_ssize_t word, at, last
    for word in range(spans.shape[0]):
        at = spans[word, 0]
        while at < spans[word, 1] and is_space(read_character(&data[0], &at)):
            spans[word, 0] = at
        while spans[word, 0] < spans[word, 1]:
            last = spans[word, 1] - 1
            while data[last] & 0xC0 == 0x80:
                last -= 1
            at = last
            if not is_space(read_character(&data[0], &at)):
                break
            spans[word, 1] = last
        is_filled[word] = spans[word, 0] < spans[word, 1]
    return is_filled


cdef inline bint is_space(uint32_t code) noexcept:
    return (code <= 0x20 or 0x85 <= code <= 0x3000) and Py_UNICODE_ISSPACE(code)
