"""Cuts text at spaces, and numbers the forms of its pieces without making a string of a piece that it has seen."""

cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.ref cimport PyObject
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ, PyUnicode_Substring
from libc.stdint cimport int32_t, uint32_t, uint64_t

import numpy as np

cdef extern from "Python.h":
    bint Py_UNICODE_ISSPACE(Py_UCS4) nogil
    bint Py_UNICODE_ISLOWER(Py_UCS4) nogil

cdef enum:
    # A line of this many characters probably ends where an editor wrapped it.
    SHORTEST_WRAPPED = 50
    LONGEST_WRAPPED = 100

cdef struct Cursor:
    void* text
    int kind
    Py_ssize_t size, start, end  # The piece is text[start:end].
    Py_ssize_t line  # Where its line begins.
    bint begins_paragraph


cdef inline Cursor cursor_of(str text):
    return Cursor(PyUnicode_DATA(text), PyUnicode_KIND(text), len(text), 0, 0, 0, False)


cdef inline Py_UCS4 letter(const Cursor* cursor, Py_ssize_t place) noexcept:
    return PyUnicode_READ(cursor.kind, cursor.text, place)


cdef inline bint advance(Cursor* cursor) noexcept:
    """Move to the next piece, if there is one."""
    cdef Py_ssize_t place = cursor.end
    cdef bint is_wrapped = True
    while place < cursor.size and Py_UNICODE_ISSPACE(letter(cursor, place)):
        if letter(cursor, place) == "\n":
            is_wrapped, cursor.line = SHORTEST_WRAPPED <= place - cursor.line <= LONGEST_WRAPPED, place + 1
        place += 1
    if place == cursor.size:
        return False
    cursor.start, cursor.begins_paragraph = place, not (is_wrapped or Py_UNICODE_ISLOWER(letter(cursor, place)))
    while place < cursor.size and not Py_UNICODE_ISSPACE(letter(cursor, place)):
        place += 1
    cursor.end = place
    return True


def spaced_pieces(text):
    """What stands between spaces, with a line break as a piece of its own where a heading or a paragraph ends."""
    cdef str plain = str(text)
    cdef Cursor cursor = cursor_of(plain)
    cdef list pieces = []
    while advance(&cursor):
        if cursor.begins_paragraph:
            pieces.append("\n")
        pieces.append(PyUnicode_Substring(plain, cursor.start, cursor.end))
    return pieces


cdef inline bint is_plain(Py_UCS4 own) noexcept:
    """Whether this is a letter or a digit that is part of a word wherever it stands."""
    if own < 128:
        return "a" <= own <= "z" or "A" <= own <= "Z" or "0" <= own <= "9"
    return ("À" <= own <= "ɏ" and own not in "×÷") or "А" <= own <= "я"


cpdef list plain_forms(piece, bint several_words=True):
    """The words and signs of a piece in which no sign can be part of a word or an address, and else None."""
    cdef str text = piece if type(piece) is str else str(piece)
    cdef Cursor cursor = cursor_of(text)
    cdef Py_ssize_t start = 0, end, words = 0
    cdef Py_UCS4 own
    cdef bint follows_word = False, precedes_word
    cdef list forms = []
    while start < cursor.size:
        own, end = letter(&cursor, start), start + 1
        if is_plain(own):
            while end < cursor.size and is_plain(letter(&cursor, end)):
                end += 1
            words += 1
            if words > 1 and not several_words:
                return None
        elif own not in '!"$%()*/;<=>?[\\]^{|}~«»“”„¿¡…–—':
            precedes_word = end < cursor.size and is_plain(letter(&cursor, end))
            if not (
                (own in ".," and not precedes_word)
                or (own == ":" and end == cursor.size)
                or (own in "'’`_" and not (follows_word and precedes_word))
                or (own in "+#&" and not follows_word)
            ):
                return None
        forms.append(PyUnicode_Substring(text, start, end))
        start, follows_word = end, is_plain(own)
    return forms


cdef int32_t[::1] doubled(int32_t[::1] values):
    """The second half takes no memory until it is written."""
    cdef int32_t[::1] longer = np.empty(2 * values.shape[0], np.int32)
    longer[:values.shape[0]] = values
    return longer


cdef struct Slot:
    uint32_t code
    uint32_t record  # 0 if the slot is free.


@cython.final
cdef class FormNumbers:
    """Collects the numbers of the forms of documents. `numbers` has each form's, and gains the forms that it lacks.

    `forms_of` gives the forms of a piece. It is asked once for each piece of up to `longest` characters, for as long as
    there are at most `most` such pieces.
    """

    cdef dict numbers, known
    cdef object forms_of
    cdef Py_ssize_t longest, most, pieces, used
    cdef uint64_t factor
    cdef Slot[::1] slots
    cdef int32_t[::1] records  # For each piece: how many characters and forms it has, and then those.
    cdef int32_t[::1] collected
    cdef readonly Py_ssize_t size

    def __init__(self, dict numbers, forms_of, Py_ssize_t longest, Py_ssize_t most):
        self.numbers, self.forms_of, self.longest, self.most = numbers, forms_of, longest, most
        # Python's hashes differ from run to run, so no text can be made to collide.
        self.factor = 0x9E3779B97F4A7C15ULL ^ <uint64_t><Py_ssize_t>hash("pieces") << 1
        self.collected = np.empty(1024, np.int32)
        self.forget()

    cdef int forget(self) except -1:
        self.known, self.slots, self.records = {}, np.zeros(1024, "u4,u4"), np.empty(4096, np.int32)
        self.pieces, self.used = 0, 1
        return 0

    def take(self):
        """The numbers that were collected since the last call."""
        taken, self.size = np.array(self.collected[:self.size]), 0
        return taken

    def add_pieces(self, pieces):
        """Add pieces of any kind."""
        cdef PyObject* found
        for piece in pieces:
            found = PyDict_GetItemWithError(self.known, piece)
            for number in <tuple>found if found != NULL else self.numbers_of(piece):
                self.collect(number)

    cdef tuple numbers_of(self, piece):
        numbers = tuple([self.numbers.setdefault(form, len(self.numbers)) for form in self.forms_of(piece)])
        if len(self.known) >= self.most:
            self.known.clear()
        if len(piece if isinstance(piece, str) else piece.text) <= self.longest:
            self.known[piece] = numbers
        return numbers

    def add_text(self, text):
        """Add the `spaced_pieces` of a text."""
        cdef str plain = str(text)
        cdef Cursor cursor = cursor_of(plain)
        cdef int32_t line_break = self.numbers["\n"]
        cdef int32_t* record
        cdef Slot* slot
        cdef Py_ssize_t place
        cdef uint64_t code
        while advance(&cursor):
            if cursor.begins_paragraph:
                self.collect(line_break)
            code = 0
            for place in range(cursor.start, cursor.end):
                code = (code + <uint64_t>letter(&cursor, place)) * self.factor
                code ^= code >> 32
            slot = self.slot_of(&cursor, <uint32_t>code)
            if slot.record:
                record = &self.records[slot.record]
                for place in range(record[1]):
                    self.collect(record[2 + record[0] + place])
            else:
                self.add_new(plain, &cursor, slot, <uint32_t>code)

    cpdef int collect(self, int32_t number) except -1:
        """Add the number of one form."""
        if self.size == self.collected.shape[0]:
            self.collected = doubled(self.collected)
        self.collected[self.size] = number
        self.size += 1
        return 0

    cdef inline Slot* slot_of(self, const Cursor* cursor, uint32_t code) noexcept:
        """The slot that holds the cursor's piece, or else the free one where it belongs."""
        cdef Py_ssize_t last = self.slots.shape[0] - 1, at = code & last, size = cursor.end - cursor.start, place
        cdef int32_t* record
        while self.slots[at].record:
            record = &self.records[self.slots[at].record]
            if self.slots[at].code == code and record[0] == size:
                for place in range(size):
                    if record[2 + place] != <int32_t>letter(cursor, cursor.start + place):
                        break
                else:
                    break
            at = (at + 1) & last
        return &self.slots[at]

    cdef int add_new(self, str text, const Cursor* cursor, Slot* slot, uint32_t code) except -1:
        cdef Py_ssize_t place, first = self.size, size = cursor.end - cursor.start
        piece = PyUnicode_Substring(text, cursor.start, cursor.end)
        for form in (size <= self.longest and plain_forms(piece, False)) or self.forms_of(piece):
            self.collect(self.numbers.setdefault(form, len(self.numbers)))
        cdef Py_ssize_t forms = self.size - first
        if size > self.longest:
            return 0
        while self.used + 2 + size + forms > self.records.shape[0]:
            self.records = doubled(self.records)
        cdef int32_t* record = &self.records[self.used]
        record[0], record[1] = size, forms
        for place in range(size):
            record[2 + place] = <int32_t>letter(cursor, cursor.start + place)
        for place in range(forms):
            record[2 + size + place] = self.collected[first + place]
        slot.code, slot.record = code, self.used
        self.used += 2 + size + forms
        self.pieces += 1
        if self.pieces >= self.most:
            self.forget()
        elif 2 * self.pieces > self.slots.shape[0]:
            self.widen()
        return 0

    cdef int widen(self) except -1:
        cdef Slot[::1] old = self.slots
        self.slots = np.zeros(2 * old.shape[0], "u4,u4")
        cdef Py_ssize_t place, at, last = self.slots.shape[0] - 1
        for place in range(old.shape[0]):
            if old[place].record:
                at = old[place].code & last
                while self.slots[at].record:
                    at = (at + 1) & last
                self.slots[at] = old[place]
        return 0
