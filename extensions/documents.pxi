# A document's topic counts, and drawing a topic in proportion to (count + alpha) * row.
#
# Dense counts are one 16-bit number per topic. Packed counts are 32-bit entries, `topic << 16 | count`, for the
# topics in use, after one entry that holds their number where the topic would be. Unused entries are zero.

from lanes cimport (
    first_bit, lanes, v_add, v_cumulate, v_first, v_from_short, v_greater, v_last, v_load, v_mul, v_packed_matches,
    v_packed_weights, v_splat, v_store,
)
from libc.stdint cimport uint16_t, uint32_t
from records cimport LANES


cdef inline Py_ssize_t packed_width(const uint32_t* entries) noexcept nogil:
    return ((entries[0] >> 16) + LANES) & -LANES


cdef inline Py_ssize_t packed_position(const uint32_t* entries, uint32_t topic) noexcept nogil:
    """The entry of `topic`, or the first unused one."""
    cdef Py_ssize_t at = 0, used = entries[0] >> 16
    cdef unsigned found
    while at <= used:
        found = v_packed_matches(entries + at, topic)
        if found:
            return at + first_bit(found)
        at += LANES
    return used + 1


cdef inline void packed_add(uint32_t* entries, Py_ssize_t position, uint32_t topic) noexcept nogil:
    entries[0] += <uint32_t>(entries[position] == 0) << 16
    entries[position] = (entries[position] | topic << 16) + 1


cdef inline void packed_remove(uint32_t* entries, uint32_t topic) noexcept nogil:
    """The last entry fills the gap that an emptied one leaves. Masks stand in for an unpredictable branch."""
    cdef Py_ssize_t position = packed_position(entries, topic), used = entries[0] >> 16
    cdef uint32_t entry = entries[position] - 1, last = entries[used]
    cdef uint32_t kept = -<uint32_t>((entry & 0xFFFF) != 0)
    entries[position] = (entry & kept) | (last & ~kept)
    entries[used] &= kept
    entries[0] -= ~kept & 0x10000


cdef inline lanes weigh_dense(
    const uint16_t* counts, const float* alpha, const float* row, Py_ssize_t width, float* running
) noexcept nogil:
    """Fill `running` with each lane's running sum of weights, and return the lanes' totals."""
    cdef lanes sums = v_mul(v_add(v_from_short(counts), v_load(alpha)), v_load(row))
    cdef Py_ssize_t at = LANES
    v_store(running, sums)
    while at < width:
        sums = v_add(sums, v_mul(v_add(v_from_short(counts + at), v_load(alpha + at)), v_load(row + at)))
        v_store(running + at, sums)
        at += LANES
    return sums


cdef inline lanes weigh_packed(
    const uint32_t* entries, const float* row, Py_ssize_t width, float* running
) noexcept nogil:
    """As `weigh_dense` without alpha, over the entries."""
    cdef lanes sums = v_packed_weights(entries, row)
    cdef Py_ssize_t at = LANES
    v_store(running, sums)
    while at < width:
        sums = v_add(sums, v_packed_weights(entries + at, row))
        v_store(running + at, sums)
        at += LANES
    return sums


cdef inline Py_ssize_t pick_lane(lanes sums, float uniform, float* total) noexcept nogil:
    """A lane in proportion to its sum. Rounding never picks an empty lane while another has weight."""
    cdef lanes cumulative = v_cumulate(sums)
    cdef lanes whole = v_last(cumulative)
    cdef unsigned filled = v_greater(sums, v_splat(0))
    cdef unsigned beyond = v_greater(cumulative, v_mul(whole, v_splat(uniform))) & filled
    total[0] = v_first(whole)
    return first_bit(beyond | filled << LANES | 0x80000000U) & (LANES - 1)


cdef inline Py_ssize_t pick_in_lane(
    const float* running, Py_ssize_t width, Py_ssize_t lane, float uniform
) noexcept nogil:
    """A position of that lane in proportion to its weight, by bisection."""
    cdef float target = uniform * running[width - LANES + lane]
    cdef Py_ssize_t half
    while width > LANES:
        half = (width >> 1) & -LANES
        lane += half & -<Py_ssize_t>(running[lane + half - LANES] <= target)
        width -= half
    return lane
