"""A table of lemmas that is searched as simplemma stores it, so that loading it makes no object for each form.

After a header, the records stand in the order of their forms' UTF-8 bytes. Each holds how many bytes its form shares
with the one before, the rest of the form, how many bytes the lemma takes off the form's end, and what it puts on. Some
tables hold all words backwards.
"""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

import numpy as np

MAGIC = b"SMFC1"

cdef enum:
    LONGEST = 1024  # In bytes.
    BLOCK = 8  # Records between two that are spelled out.
    RECENT = 1 << 15  # Forms that are kept as strings. The rules ask about one form several times.
    SAME_LEMMA = 254
    WHOLE_LEMMA = 255

cdef struct Word:
    Py_ssize_t size
    uint8_t[LONGEST] text

cdef struct Reader:
    const uint8_t* at
    const uint8_t* end
    Word form
    Word lemma


cdef inline Py_ssize_t read_number(Reader* reader) noexcept nogil:
    """A number of seven bits a byte, or -1."""
    cdef Py_ssize_t number = 0, shift = 0, byte
    while reader.at < reader.end and shift < 28:
        byte = reader.at[0]
        reader.at += 1
        number |= (byte & 127) << shift
        if byte < 128:
            return number
        shift += 7
    return -1


cdef inline bint read_ending(Reader* reader, Word* word, Py_ssize_t kept) noexcept nogil:
    cdef Py_ssize_t place, size = read_number(reader)
    if kept < 0 or not 0 <= size <= min(reader.end - reader.at, LONGEST - kept):
        return False
    for place in range(size):
        word.text[kept + place] = reader.at[place]
    reader.at += size
    word.size = kept + size
    return True


cdef inline bint read_record(Reader* reader) noexcept nogil:
    cdef Py_ssize_t kept = read_number(reader)
    if kept > reader.form.size or not read_ending(reader, &reader.form, kept) or reader.at == reader.end:
        return False
    cdef uint8_t cut = reader.at[0]
    reader.at += 1
    if cut == SAME_LEMMA:
        return True
    kept = 0 if cut == WHOLE_LEMMA else reader.form.size - cut
    memcpy(reader.lemma.text, reader.form.text, max(kept, 0))
    return read_ending(reader, &reader.lemma, kept)


cdef inline uint64_t hash_of(const Word* word) noexcept nogil:
    cdef uint64_t value = 0
    cdef Py_ssize_t place
    for place in range(word.size):
        value = value * 257 + word.text[place]
    value = (value ^ (value >> 29)) * 0x9E3779B97F4A7C15ULL
    return value ^ (value >> 32)


cdef inline void reverse(Word* word) noexcept nogil:
    cdef Py_ssize_t place, last = word.size - 1
    for place in range(word.size // 2):
        word.text[place], word.text[last - place] = word.text[last - place], word.text[place]


cdef struct Restart:
    uint32_t record  # Where the record after this one begins.
    uint32_t text  # Where its form and lemma are spelled out.
    uint32_t form_size
    uint32_t lemma_size


@cython.final
@cython.auto_pickle(False)
cdef class LemmaTable:
    """The lemma of each form in the decompressed `data`. Raises a ValueError if they are in another format."""

    cdef bytes data
    cdef bint is_backwards
    cdef uint8_t[::1] spelled
    cdef Restart[::1] restarts
    cdef uint64_t[::1] marks  # Each form sets two bits of one, so that most other words need no search.
    cdef list recent

    def __init__(self, bytes data):
        cdef Reader reader
        self.recent = [None] * (2 * RECENT)
        if not data.startswith(MAGIC) or not len(MAGIC) < len(data) < 2**31:
            raise ValueError("The table of lemmas is in an unknown format.")
        self.data, self.is_backwards = data, data[len(MAGIC)] & 1
        cdef const uint8_t* start = data
        reader.at, reader.end = start + <Py_ssize_t>len(MAGIC) + 1, start + len(data)
        reader.form.size = reader.lemma.size = 0
        cdef Py_ssize_t record = 0, used = 0, size = read_number(&reader)
        cdef uint64_t code
        cdef Restart* restart
        self.restarts = np.empty((max(size, 0) + BLOCK - 1) // BLOCK, "u4,u4,u4,u4")
        self.marks = np.zeros(1 << int(size // 8).bit_length(), np.uint64)
        self.spelled = np.empty(max(size, 0) * 32 // BLOCK + 2 * LONGEST, np.uint8)
        with nogil:
            while record < size and read_record(&reader):
                code = hash_of(&reader.form)
                self.mark(code)[0] |= bits(code)
                if record % BLOCK == 0:
                    if used + 2 * LONGEST > self.spelled.shape[0]:
                        with gil:
                            self.spelled = np.concatenate((self.spelled, self.spelled))
                    restart = &self.restarts[record // BLOCK]
                    restart.record, restart.text = reader.at - start, used
                    restart.form_size, restart.lemma_size = reader.form.size, reader.lemma.size
                    memcpy(&self.spelled[used], reader.form.text, reader.form.size)
                    memcpy(&self.spelled[used + reader.form.size], reader.lemma.text, reader.lemma.size)
                    used += reader.form.size + reader.lemma.size
                record += 1
        if record != size or reader.at != reader.end:
            raise ValueError("The table of lemmas is damaged.")

    cdef inline uint64_t* mark(self, uint64_t code) noexcept nogil:
        return &self.marks[(code >> 12) & (self.marks.shape[0] - 1)]

    def get(self, word, default=None):
        """The lemma of a form with the same capitals."""
        cdef str form = word if type(word) is str else str(word)
        cdef Word wanted
        cdef Reader reader
        cdef const char* text
        cdef Py_ssize_t slot = 2 * (hash(form) & (RECENT - 1))
        if form == <str>self.recent[slot]:
            return self.recent[slot + 1]
        try:
            text = PyUnicode_AsUTF8AndSize(form, &wanted.size)
        except UnicodeEncodeError:
            return default
        if wanted.size > LONGEST:
            return default
        memcpy(wanted.text, text, wanted.size)
        if self.is_backwards:
            reverse(&wanted)
        if not self.find(&wanted, &reader):
            return default
        if self.is_backwards:
            reverse(&reader.lemma)
        lemma = PyUnicode_DecodeUTF8(<char*>reader.lemma.text, reader.lemma.size, NULL)
        self.recent[slot], self.recent[slot + 1] = form, lemma
        return lemma

    cdef bint find(self, const Word* wanted, Reader* reader) noexcept:
        cdef uint64_t code = hash_of(wanted)
        if bits(code) & ~self.mark(code)[0]:
            return False
        cdef Py_ssize_t low = 0, high = self.restarts.shape[0], middle
        cdef Restart* restart
        while high - low > 1:
            middle = (low + high) // 2
            restart = &self.restarts[middle]
            if order(&self.spelled[restart.text], restart.form_size, wanted) <= 0:
                low = middle
            else:
                high = middle
        restart = &self.restarts[low]
        reader.at, reader.end = <const uint8_t*>self.data + restart.record, <const uint8_t*>self.data + len(self.data)
        reader.form.size, reader.lemma.size = restart.form_size, restart.lemma_size
        memcpy(reader.form.text, &self.spelled[restart.text], restart.form_size)
        memcpy(reader.lemma.text, &self.spelled[restart.text + restart.form_size], restart.lemma_size)
        for _ in range(BLOCK):
            if reader.form.size == wanted.size and memcmp(reader.form.text, wanted.text, wanted.size) == 0:
                return True
            if not read_record(reader):
                break
        return False


cdef inline uint64_t bits(uint64_t code) noexcept nogil:
    return 1ULL << (code & 63) | 1ULL << ((code >> 6) & 63)


cdef inline int32_t order(const uint8_t* text, Py_ssize_t size, const Word* word) noexcept nogil:
    cdef Py_ssize_t place
    for place in range(min(size, word.size)):
        if text[place] != word.text[place]:
            return <int32_t>text[place] - word.text[place]
    return size - word.size
