# A document's topic counts as a short list, for when it uses few of many topics.
#
# Each 32-bit entry is `topic << 16 | count`. Entry 0 holds the number of topics in use where a topic would be, with a
# count of 0. Unused entries are zero. The topics of a document's labels are pinned to its list by a count of one more.

from lanes cimport first_bit, v_matches
from libc.stdint cimport uint32_t
from records cimport LANES


cdef inline Py_ssize_t packed_width(const uint32_t* entries) noexcept nogil:
    return ((entries[0] >> 16) + LANES) & -LANES


cdef inline Py_ssize_t packed_position(const uint32_t* entries, uint32_t topic, Py_ssize_t guess) noexcept nogil:
    """The entry of `topic`, or the first unused one."""
    cdef Py_ssize_t at = 0, used = entries[0] >> 16
    cdef unsigned found
    if entries[guess] - (topic << 16 | 1U) < 0xFFFFU:
        return guess
    while at <= used:
        found = v_matches(entries + at, topic)
        if found:
            return at + first_bit(found)
        at += LANES
    return used + 1


cdef inline void packed_add(uint32_t* entries, uint32_t topic, Py_ssize_t guess) noexcept nogil:
    cdef Py_ssize_t position = packed_position(entries, topic, guess)
    entries[0] += <uint32_t>(entries[position] == 0) << 16
    entries[position] = (entries[position] | topic << 16) + 1


cdef inline void packed_remove(uint32_t* entries, uint32_t topic, Py_ssize_t guess) noexcept nogil:
    """The last entry fills the gap that an emptied one leaves. Masks stand in for an unpredictable branch."""
    cdef Py_ssize_t position = packed_position(entries, topic, guess), used = entries[0] >> 16
    cdef uint32_t entry = entries[position] - 1, last = entries[used]
    cdef uint32_t kept = -<uint32_t>((entry & 0xFFFF) != 0)
    entries[position] = (entry & kept) | (last & ~kept)
    entries[used] &= kept
    entries[0] -= ~kept & 0x10000
