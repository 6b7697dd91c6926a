"""How far the capitals of a text show names."""

from libc.stdint cimport int32_t, uint8_t

import numpy as np

# What is known of a written form, as bits. One in capitals throughout is UPPER, and one with any other capital CAPITAL.
cpdef enum Trait:
    LOWER = 1
    CAPITAL = 2
    UPPER = 4
    CONTENT = 8  # It is no function word.
    ENDS_SENTENCE = 16
    CONTINUES = 32  # A capital after it begins neither a sentence nor a quotation.
    COMMON = 64  # It is a common word with a capital.

cdef enum:
    SHOUTED_WORDS = 3  # Fewer words in capitals in one sentence are acronyms.


def capital_weights(const int32_t[::1] text, const uint8_t[::1] traits, double in_headline, double at_start):
    """A weight for each place of a text, which ends with a sign: 1 for a capital inside a sentence, and else mostly 0.

    It is `in_headline` in a sentence whose content words all have capitals. It is `at_start` for a sentence's first
    word if a common word with a capital goes on with the name: `Estados Unidos`.
    """
    cdef double[::1] weights = np.zeros(text.shape[0])
    cdef uint8_t[::1] padded = np.zeros(text.shape[0] + 2, np.uint8)
    cdef uint8_t* at = &padded[1]
    cdef Py_ssize_t size = text.shape[0], start = 0, end, place, prose, uppers, others
    cdef uint8_t own, before, after
    with nogil:
        for place in range(size):
            at[place] = traits[text[place]]
        while start < size:
            end, prose, uppers, others = start, 0, 0, 0
            while end < size and (end == start or not at[end] & ENDS_SENTENCE):
                prose += at[end] & (LOWER | CONTENT) == LOWER | CONTENT
                uppers += at[end] & UPPER != 0
                others += at[end] & (LOWER | CAPITAL) != 0
                end += 1
            for place in range(end - 1, start - 1, -1):
                before, own, after = padded[place], padded[place + 1], padded[place + 2]
                if own & UPPER:
                    if not (uppers >= SHOUTED_WORDS and (uppers > others or (before | after) & UPPER)):
                        weights[place] = 1 if prose else in_headline
                elif own & CAPITAL and before & CONTINUES:
                    weights[place] = 1 if prose else in_headline
                elif own & CAPITAL and own & CONTENT and after & COMMON and weights[place + 1] >= 1:
                    weights[place] = at_start
            start = end
    return weights.base
