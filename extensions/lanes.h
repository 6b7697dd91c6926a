/* Sixteen floats at a time, for AVX-512, AVX2 and any other processor.
 *
 * Every version does the same IEEE operations in the same order, so all give the same bits.
 * A packed entry is `topic << 16 | count`.
 */
#include <stdint.h>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#define INLINE static __forceinline
INLINE int first_bit(unsigned bits) { unsigned long index; _BitScanForward(&index, bits); return (int)index; }
INLINE void prefetch(const void *address) { (void)address; }
#else
#define INLINE static inline __attribute__((always_inline))
INLINE int first_bit(unsigned bits) { return __builtin_ctz(bits); }
INLINE void prefetch(const void *address) { __builtin_prefetch(address); }
#endif

#define EACH_LANE for (int i = 0; i < 16; i++)

#if defined(__AVX512F__)

typedef __m512 lanes;
#define ARITHMETIC(name, symbol) INLINE lanes v_##name(lanes a, lanes b) { return _mm512_##name##_ps(a, b); }
#define SHIFTED(a, by) \
    _mm512_castsi512_ps(_mm512_alignr_epi32(_mm512_castps_si512(a), _mm512_setzero_si512(), 16 - by))

INLINE lanes v_splat(float x) { return _mm512_set1_ps(x); }
INLINE lanes v_load(const float *p) { return _mm512_loadu_ps(p); }
INLINE void v_store(float *p, lanes a) { _mm512_storeu_ps(p, a); }
INLINE lanes v_from_int(const int32_t *p) { return _mm512_cvtepi32_ps(_mm512_loadu_si512(p)); }
INLINE lanes v_from_short(const uint16_t *p) {
    return _mm512_cvtepi32_ps(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)p)));
}
INLINE lanes v_packed_weights(const uint32_t *p, const float *row) {
    __m512i entries = _mm512_loadu_si512(p);
    lanes counts = _mm512_cvtepi32_ps(_mm512_and_si512(entries, _mm512_set1_epi32(0xFFFF)));
    return _mm512_mul_ps(counts, _mm512_i32gather_ps(_mm512_srli_epi32(entries, 16), row, 4));
}
INLINE unsigned v_packed_matches(const uint32_t *p, uint32_t topic) {
    __m512i rest = _mm512_sub_epi32(_mm512_loadu_si512(p), _mm512_set1_epi32((int)(topic << 16 | 1)));
    return _mm512_cmplt_epu32_mask(rest, _mm512_set1_epi32(0xFFFF));
}
INLINE lanes v_cumulate(lanes a) {
    a = _mm512_add_ps(a, SHIFTED(a, 8));
    a = _mm512_add_ps(a, SHIFTED(a, 4));
    a = _mm512_add_ps(a, SHIFTED(a, 2));
    return _mm512_add_ps(a, SHIFTED(a, 1));
}
INLINE lanes v_last(lanes a) { return _mm512_permutexvar_ps(_mm512_set1_epi32(15), a); }
INLINE float v_first(lanes a) { return _mm_cvtss_f32(_mm512_castps512_ps128(a)); }
INLINE unsigned v_greater(lanes a, lanes b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }

#elif defined(__AVX2__)

typedef struct { __m256 low, high; } lanes;
INLINE lanes halves(__m256 low, __m256 high) { lanes a = {low, high}; return a; }
#define ARITHMETIC(name, symbol) INLINE lanes v_##name(lanes a, lanes b) { \
    return halves(_mm256_##name##_ps(a.low, b.low), _mm256_##name##_ps(a.high, b.high)); }
#define INTEGERS(p) _mm256_loadu_si256((const __m256i *)(p))
#define SHORTS(p) _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(p))))

INLINE lanes v_splat(float x) { return halves(_mm256_set1_ps(x), _mm256_set1_ps(x)); }
INLINE lanes v_load(const float *p) { return halves(_mm256_loadu_ps(p), _mm256_loadu_ps(p + 8)); }
INLINE void v_store(float *p, lanes a) { _mm256_storeu_ps(p, a.low); _mm256_storeu_ps(p + 8, a.high); }
INLINE lanes v_from_int(const int32_t *p) {
    return halves(_mm256_cvtepi32_ps(INTEGERS(p)), _mm256_cvtepi32_ps(INTEGERS(p + 8)));
}
INLINE lanes v_from_short(const uint16_t *p) { return halves(SHORTS(p), SHORTS(p + 8)); }
INLINE __m256 half_weights(__m256i entries, const float *row) {
    __m256 counts = _mm256_cvtepi32_ps(_mm256_and_si256(entries, _mm256_set1_epi32(0xFFFF)));
    return _mm256_mul_ps(counts, _mm256_i32gather_ps(row, _mm256_srli_epi32(entries, 16), 4));
}
INLINE lanes v_packed_weights(const uint32_t *p, const float *row) {
    return halves(half_weights(INTEGERS(p), row), half_weights(INTEGERS(p + 8), row));
}
INLINE unsigned half_matches(__m256i entries, uint32_t topic) {
    __m256i rest = _mm256_sub_epi32(entries, _mm256_set1_epi32((int)(topic << 16 | 1)));
    __m256i small = _mm256_cmpeq_epi32(rest, _mm256_min_epu32(rest, _mm256_set1_epi32(0xFFFE)));
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(small));
}
INLINE unsigned v_packed_matches(const uint32_t *p, uint32_t topic) {
    return half_matches(INTEGERS(p), topic) | half_matches(INTEGERS(p + 8), topic) << 8;
}
#define ADD_SHIFTED(a, by) { \
    __m256i order = _mm256_sub_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(by)); \
    __m256 low = _mm256_permutevar8x32_ps(a.low, order), high = _mm256_permutevar8x32_ps(a.high, order); \
    a.low = _mm256_add_ps(a.low, _mm256_blend_ps(low, _mm256_setzero_ps(), (1 << by) - 1)); \
    a.high = _mm256_add_ps(a.high, _mm256_blend_ps(high, low, (1 << by) - 1)); }
INLINE lanes v_cumulate(lanes a) {
    a.high = _mm256_add_ps(a.high, a.low);
    ADD_SHIFTED(a, 4) ADD_SHIFTED(a, 2) ADD_SHIFTED(a, 1)
    return a;
}
INLINE lanes v_last(lanes a) {
    __m256 last = _mm256_permutevar8x32_ps(a.high, _mm256_set1_epi32(7));
    return halves(last, last);
}
INLINE float v_first(lanes a) { return _mm_cvtss_f32(_mm256_castps256_ps128(a.low)); }
INLINE unsigned v_greater(lanes a, lanes b) {
    return (unsigned)(_mm256_movemask_ps(_mm256_cmp_ps(a.low, b.low, _CMP_GT_OQ))
                      | _mm256_movemask_ps(_mm256_cmp_ps(a.high, b.high, _CMP_GT_OQ)) << 8);
}

#else

typedef struct { float at[16]; } lanes;
#define BY_LANE(value) lanes out; EACH_LANE out.at[i] = value; return out;
#define AS_BITS(test) unsigned bits = 0; EACH_LANE bits |= (unsigned)(test) << i; return bits;
#define ARITHMETIC(name, symbol) INLINE lanes v_##name(lanes a, lanes b) { BY_LANE(a.at[i] symbol b.at[i]) }

INLINE lanes v_splat(float x) { BY_LANE(x) }
INLINE lanes v_load(const float *p) { BY_LANE(p[i]) }
INLINE void v_store(float *p, lanes a) { EACH_LANE p[i] = a.at[i]; }
INLINE lanes v_from_int(const int32_t *p) { BY_LANE((float)p[i]) }
INLINE lanes v_from_short(const uint16_t *p) { BY_LANE((float)p[i]) }
INLINE lanes v_packed_weights(const uint32_t *p, const float *row) { BY_LANE((float)(p[i] & 0xFFFF) * row[p[i] >> 16]) }
INLINE unsigned v_packed_matches(const uint32_t *p, uint32_t topic) { AS_BITS(p[i] - (topic << 16 | 1) < 0xFFFF) }
INLINE lanes add_shifted(lanes a, int by) { BY_LANE(i < by ? a.at[i] : a.at[i] + a.at[i - by]) }
INLINE lanes v_cumulate(lanes a) { return add_shifted(add_shifted(add_shifted(add_shifted(a, 8), 4), 2), 1); }
INLINE lanes v_last(lanes a) { return v_splat(a.at[15]); }
INLINE float v_first(lanes a) { return a.at[0]; }
INLINE unsigned v_greater(lanes a, lanes b) { AS_BITS(a.at[i] > b.at[i]) }

#endif

ARITHMETIC(add, +)
ARITHMETIC(sub, -)
ARITHMETIC(mul, *)
ARITHMETIC(div, /)
INLINE float v_total(lanes a) { return v_first(v_last(v_cumulate(a))); }
