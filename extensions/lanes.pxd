from libc.stdint cimport int32_t, uint16_t, uint32_t


cdef extern from "lanes.h" nogil:
    ctypedef struct lanes:
        pass

    int first_bit(unsigned bits)
    void prefetch(const void* address)
    lanes v_splat(float x)
    lanes v_load(const float* p)
    void v_store(float* p, lanes a)
    lanes v_from_int(const int32_t* p)
    lanes v_from_short(const uint16_t* p)
    lanes v_add(lanes a, lanes b)
    lanes v_sub(lanes a, lanes b)
    lanes v_mul(lanes a, lanes b)
    lanes v_div(lanes a, lanes b)
    float v_first(lanes a)
    lanes v_total(lanes a)
    lanes v_if_above(lanes x, lanes y, lanes a, lanes b)
    void v_transpose(lanes* rows)
    void v_clear(int32_t* p)
    unsigned v_above(lanes x, lanes y)
    unsigned v_nonzero(const int32_t* p)
    unsigned v_matches(const uint32_t* entries, uint32_t topic)
    lanes v_counts_less(const uint32_t* entries, uint32_t topic)
    lanes v_gather(const uint32_t* entries, const float* row)
