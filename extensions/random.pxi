# Sixteen xoshiro128+ generators side by side, in a loop that compilers vectorise.

from libc.stdint cimport int32_t, uint32_t, uint64_t
from records cimport LANES


cdef struct Random:
    uint32_t state[4][LANES]


cdef inline uint64_t scramble(uint64_t x) noexcept nogil:
    """SplitMix64's output function."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef void seed_random(Random* random, uint64_t seed, uint64_t stream) noexcept nogil:
    cdef uint64_t key = scramble(scramble(seed) + stream)
    cdef int part, lane
    for part in range(4):
        for lane in range(LANES):
            key += 0x9E3779B97F4A7C15ULL
            random.state[part][lane] = <uint32_t>scramble(key)


cdef struct Uniforms:
    float at[LANES]


cdef inline Uniforms next_uniforms(Random* random) noexcept nogil:
    """Sixteen numbers in [0, 1)."""
    cdef Uniforms out
    cdef uint32_t a, b, c, d
    cdef int lane
    for lane in range(LANES):
        a, b = random.state[0][lane], random.state[1][lane]
        c, d = random.state[2][lane], random.state[3][lane]
        out.at[lane] = <float><int32_t>((a + d) >> 8) * <float>(1.0 / 16777216.0)
        c ^= a
        d ^= b
        random.state[0][lane] = a ^ d
        random.state[1][lane] = b ^ c
        random.state[2][lane] = c ^ (b << 9)
        random.state[3][lane] = (d << 11) | (d >> 21)
    return out


cdef inline float peek_uniform(const Random* random) noexcept nogil:
    """One number in [0, 1), from a part of the state that the next sixteen do not add up."""
    return <float><int32_t>(random.state[1][0] >> 8) * <float>(1.0 / 16777216.0)
