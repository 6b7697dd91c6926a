# Reading and writing buffers of valid UTF-8.

cdef enum:
    PADDING = 16


cdef inline uint32_t read_character(const uint8_t* data, Py_ssize_t* at) noexcept nogil:
    """Return the character at `at`, and move past it."""
    cdef const uint8_t* own = data + at[0]
    if own[0] < 0x80:
        at[0] += 1
        return own[0]
    if own[0] < 0xE0:
        at[0] += 2
        return (own[0] & 0x1F) << 6 | own[1] & 0x3F
    if own[0] < 0xF0:
        at[0] += 3
        return (own[0] & 0xF) << 12 | (own[1] & 0x3F) << 6 | own[2] & 0x3F
    at[0] += 4
    return (own[0] & 0x7) << 18 | (own[1] & 0x3F) << 12 | (own[2] & 0x3F) << 6 | own[3] & 0x3F


cdef inline Py_ssize_t write_character(uint8_t* out, uint32_t code) noexcept nogil:
    """Return the number of bytes written."""
    if code < 0x80:
        out[0] = code
        return 1
    cdef Py_ssize_t at, size = 2 + (code >= 0x800) + (code >= 0x10000)
    for at in range(size - 1, 0, -1):
        out[at], code = 0x80 | code & 0x3F, code >> 6
    out[0] = <uint8_t>(0xF00 >> size | code)
    return size


cdef inline uint64_t eight_bytes(const uint8_t* data) noexcept nogil:
    """Return them with the first as the highest. Compilers make one load of this."""
    return (
        <uint64_t>data[0] << 56 | <uint64_t>data[1] << 48 | <uint64_t>data[2] << 40 | <uint64_t>data[3] << 32
        | <uint64_t>data[4] << 24 | <uint64_t>data[5] << 16 | <uint64_t>data[6] << 8 | <uint64_t>data[7]
    )


cdef inline uint64_t first_bytes(Py_ssize_t count) noexcept nogil:
    """Return the mask that keeps at most this many of `eight_bytes`."""
    count = min(max(count, 0), 8)
    return ~(~<uint64_t>0 >> 4 * count >> 4 * count)


cdef enlarged(array, Py_ssize_t rows):
    """Return a copy with room for twice this many rows."""
    old = np.asarray(array)
    new = np.empty((2 * rows, *old.shape[1:]), old.dtype)
    new[:len(old)] = old
    return new
