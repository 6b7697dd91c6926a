"""The records that the kernels share. engine/layout.py declares the matching NumPy types."""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t


cdef struct Token:
    uint32_t row    # where its document's topic counts start, in units of ROW_UNIT
    uint16_t topic
    uint16_t edge   # counted from its word's first edge


cdef struct Run:    # consecutive tokens of one word
    int64_t start
    int32_t size
    int32_t word


cdef enum:
    LANES = 16
    ROW_UNIT = 16   # 16-bit counts
