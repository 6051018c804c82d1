# Four floats at a time. Every x86-64 processor has SSE2; elsewhere the compiler vectorises the
# plain loops. Both do the same IEEE operations, so they give the same bits.

from libc.stdint cimport int32_t


cdef extern from *:
    """
    #include <stdint.h>
    #if defined(__GNUC__)
    #define HMM_POS_ALWAYS_INLINE inline __attribute__((always_inline))
    #else
    #define HMM_POS_ALWAYS_INLINE __forceinline
    #endif
    #define HMM_POS_INLINE static HMM_POS_ALWAYS_INLINE

    #if (defined(__SSE2__) || defined(_M_X64)) && !defined(HMM_POS_PLAIN_LOOPS)
    #include <emmintrin.h>
    typedef __m128 Quad;
    #define quad_of(a, b, c, d) _mm_setr_ps(a, b, c, d)
    #define quad_add(a, b) _mm_add_ps(a, b)
    #define quad_load(from) _mm_loadu_ps(from)
    #define quad_store(to, a) _mm_storeu_ps(to, a)

    HMM_POS_INLINE Quad quad_scaled(int a, int b, int c, int d, float scale) {
        __m128i numbers = _mm_cvtsi32_si128(a);
        numbers = _mm_insert_epi16(_mm_insert_epi16(_mm_insert_epi16(numbers, b, 2), c, 4), d, 6);
        return _mm_mul_ps(_mm_cvtepi32_ps(numbers), _mm_set1_ps(scale));
    }

    HMM_POS_INLINE float quad_max(Quad a, int count, float top) {
        if (count > 2) a = _mm_max_ps(a, _mm_movehl_ps(a, a));
        if (count > 1) a = _mm_max_ps(a, _mm_shuffle_ps(a, a, 1));
        return _mm_cvtss_f32(a) > top ? _mm_cvtss_f32(a) : top;
    }

    HMM_POS_INLINE void quad_keep_best(float* best, int32_t* owners, Quad a, int32_t owner) {
        Quad old = _mm_loadu_ps(best);
        __m128i taken = _mm_and_si128(_mm_castps_si128(_mm_cmpgt_ps(a, old)), _mm_set1_epi32(owner));
        __m128i kept = _mm_andnot_si128(
            _mm_castps_si128(_mm_cmpgt_ps(a, old)), _mm_loadu_si128((__m128i*) owners));
        _mm_storeu_ps(best, _mm_max_ps(a, old));
        _mm_storeu_si128((__m128i*) owners, _mm_or_si128(taken, kept));
    }

    HMM_POS_INLINE int quad_prune(float* scores, float top, float floor) {
        Quad a = _mm_sub_ps(_mm_loadu_ps(scores), _mm_set1_ps(top));
        _mm_storeu_ps(scores, a);
        return _mm_movemask_ps(_mm_cmpnlt_ps(a, _mm_set1_ps(floor)));
    }

    HMM_POS_INLINE void quad_offset(int32_t* to, const int32_t* from, int32_t start) {
        _mm_storeu_si128((__m128i*) to,
                         _mm_add_epi32(_mm_loadu_si128((__m128i*) from), _mm_set1_epi32(start)));
    }
    #else
    typedef struct { float at[4]; } Quad;
    #define EACH for (int i = 0; i < 4; i++)

    HMM_POS_INLINE Quad quad_of(float a, float b, float c, float d) {
        Quad quad = {{a, b, c, d}};
        return quad;
    }

    HMM_POS_INLINE Quad quad_add(Quad a, Quad b) { EACH a.at[i] += b.at[i]; return a; }
    HMM_POS_INLINE Quad quad_load(const float* at) { return quad_of(at[0], at[1], at[2], at[3]); }
    HMM_POS_INLINE void quad_store(float* to, Quad a) { EACH to[i] = a.at[i]; }

    HMM_POS_INLINE Quad quad_scaled(int a, int b, int c, int d, float scale) {
        return quad_of(a * scale, b * scale, c * scale, d * scale);
    }

    HMM_POS_INLINE float quad_max(Quad a, int count, float top) {
        EACH top = i < count && a.at[i] > top ? a.at[i] : top;
        return top;
    }

    HMM_POS_INLINE void quad_keep_best(float* best, int32_t* owners, Quad a, int32_t owner) {
        EACH owners[i] = a.at[i] > best[i] ? owner : owners[i];
        EACH best[i] = a.at[i] > best[i] ? a.at[i] : best[i];
    }

    HMM_POS_INLINE int quad_prune(float* scores, float top, float floor) {
        int bits = 0;
        EACH scores[i] -= top;
        EACH bits |= !(scores[i] < floor) << i;
        return bits;
    }

    HMM_POS_INLINE void quad_offset(int32_t* to, const int32_t* from, int32_t start) {
        EACH to[i] = from[i] + start;
    }
    #undef EACH
    #endif
    """
    ctypedef struct Quad:
        pass

    Quad quad_of(float a, float b, float c, float d) noexcept nogil
    Quad quad_add(Quad a, Quad b) noexcept nogil
    Quad quad_load(const float* floats) noexcept nogil
    void quad_store(float* to, Quad a) noexcept nogil
    # Four numbers below 65,536, times `scale`.
    Quad quad_scaled(int a, int b, int c, int d, float scale) noexcept nogil
    # The highest of `top` and the first `count` floats. If `count` is 3, the fourth float must
    # repeat one of the three.
    float quad_max(Quad a, int count, float top) noexcept nogil
    # Where `a` beats `best`, it replaces it, and `owner` takes that place in `owners`.
    void quad_keep_best(float* best, int32_t* owners, Quad a, int32_t owner) noexcept nogil
    # Subtract `top` from four scores. Returns a bit for each that is not then below `floor`, so a
    # NaN survives.
    int quad_prune(float* scores, float top, float floor) noexcept nogil
    # Store `start` plus each of four numbers.
    void quad_offset(int32_t* to, const int32_t* numbers, int32_t start) noexcept nogil
