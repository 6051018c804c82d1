# Vector instructions. Each does the same operations on every processor, so all give the same bits.
# Defining HMM_POS_PLAIN_LOOPS replaces them all with plain loops.
#
# A `Quad` is four floats, in SSE2 on x86-64, in NEON on 64-bit ARM, and in plain loops elsewhere.
#
# `add_bytes` and `add_floats` take 32 bytes: with GCC and Clang, in two operations of SSE2 or NEON,
# or if `wide` in one of AVX2. Write the logic once, in a `cdef inline` function. A wrapper that
# returns `WithAvx2` compiles it once more, with `wide` true, for a caller that finds `has_avx2()`.
# Setting the environment variable HMM_POS_NO_AVX2 makes that false. The wrapper can return no value:
# Cython would give a variable that type, and Clang allows the attribute only on a function.
#
# In a module that imports this one, every `cdef inline` function is really inlined.

from libc.stdint cimport int16_t, int32_t, int8_t

cdef extern from *:
    """
    #include <stdint.h>
    #if defined(__GNUC__)
    #define HMM_POS_ALWAYS_INLINE inline __attribute__((always_inline))
    #else
    #define HMM_POS_ALWAYS_INLINE __forceinline
    #endif
    #define HMM_POS_INLINE static HMM_POS_ALWAYS_INLINE
    #undef CYTHON_INLINE
    #define CYTHON_INLINE HMM_POS_ALWAYS_INLINE

    #if defined(__GNUC__) && defined(__x86_64__) && !defined(HMM_POS_PLAIN_LOOPS)
    #include <stdlib.h>
    #define HMM_POS_WITH_AVX2 __attribute__((target("avx2,bmi,bmi2")))
    static int hmm_pos_has_avx2;
    __attribute__((constructor)) static void hmm_pos_find_avx2(void) {
        __builtin_cpu_init();
        hmm_pos_has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")
            && !getenv("HMM_POS_NO_AVX2");
    }
    #define has_avx2() hmm_pos_has_avx2
    #else
    #define HMM_POS_WITH_AVX2
    #define has_avx2() 0
    #endif

    #if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && !defined(HMM_POS_PLAIN_LOOPS)
    #define HMM_POS_VECTOR(size) __attribute__((vector_size(size), aligned(1), may_alias))
    typedef int16_t Shorts8 HMM_POS_VECTOR(16);
    typedef int16_t Shorts16 HMM_POS_VECTOR(32);
    typedef uint16_t Unsigned8 HMM_POS_VECTOR(16);
    typedef uint16_t Unsigned16 HMM_POS_VECTOR(32);
    typedef float Floats4 HMM_POS_VECTOR(16);
    typedef float Floats8 HMM_POS_VECTOR(32);
    typedef struct { Shorts16 even, odd; Shorts8 evens[2], odds[2]; } ByteSums;

    HMM_POS_INLINE void add_bytes(ByteSums* sums, const int8_t* at, int wide) {
        if (wide) {
            sums->even += (Shorts16) (*(const Unsigned16*) at << 8) >> 8;
            sums->odd += *(const Shorts16*) at >> 8;
            return;
        }
        sums->evens[0] += (Shorts8) (((const Unsigned8*) at)[0] << 8) >> 8;
        sums->evens[1] += (Shorts8) (((const Unsigned8*) at)[1] << 8) >> 8;
        sums->odds[0] += ((const Shorts8*) at)[0] >> 8;
        sums->odds[1] += ((const Shorts8*) at)[1] >> 8;
    }

    HMM_POS_INLINE void store_sums(int16_t* to, const ByteSums* sums, int wide) {
        Shorts16 even = sums->even, odd = sums->odd;
        Shorts8 evens[2] = {sums->evens[0], sums->evens[1]}, odds[2] = {sums->odds[0], sums->odds[1]};
        for (int i = 0; i < 16; i++) {
            to[2 * i] = wide ? even[i] : evens[i / 8][i % 8];
            to[2 * i + 1] = wide ? odd[i] : odds[i / 8][i % 8];
        }
    }

    HMM_POS_INLINE void add_floats(float* sums, const float* at, int wide) {
        if (wide) *(Floats8*) sums += *(const Floats8*) at;
        else for (int i = 0; i < 2; i++) ((Floats4*) sums)[i] += ((const Floats4*) at)[i];
    }
    #else
    typedef struct { int16_t at[32]; } ByteSums;

    HMM_POS_INLINE void add_bytes(ByteSums* sums, const int8_t* at, int wide) {
        for (int i = 0; i < 32; i++) sums->at[i] += at[i];
    }

    HMM_POS_INLINE void store_sums(int16_t* to, const ByteSums* sums, int wide) {
        for (int i = 0; i < 32; i++) to[i] = sums->at[i];
    }

    HMM_POS_INLINE void add_floats(float* sums, const float* at, int wide) {
        for (int i = 0; i < 8; i++) sums[i] += at[i];
    }
    #endif
    #define no_sums() ((ByteSums) {0})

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
    #elif defined(__aarch64__) && !defined(HMM_POS_PLAIN_LOOPS)
    #include <arm_neon.h>
    typedef float32x4_t Quad;
    #define quad_add(a, b) vaddq_f32(a, b)
    #define quad_load(from) vld1q_f32(from)
    #define quad_store(to, a) vst1q_f32(to, a)

    HMM_POS_INLINE Quad quad_of(float a, float b, float c, float d) { return (Quad) {a, b, c, d}; }

    HMM_POS_INLINE Quad quad_scaled(int a, int b, int c, int d, float scale) {
        return vmulq_n_f32(vcvtq_f32_s32((int32x4_t) {a, b, c, d}), scale);
    }

    HMM_POS_INLINE float quad_max(Quad a, int count, float top) {
        float most = count > 2 ? vmaxvq_f32(a) : count > 1 ? vmaxv_f32(vget_low_f32(a)) : a[0];
        return most > top ? most : top;
    }

    HMM_POS_INLINE void quad_keep_best(float* best, int32_t* owners, Quad a, int32_t owner) {
        Quad old = vld1q_f32(best);
        uint32x4_t wins = vcgtq_f32(a, old);
        vst1q_f32(best, vbslq_f32(wins, a, old));
        vst1q_s32(owners, vbslq_s32(wins, vdupq_n_s32(owner), vld1q_s32(owners)));
    }

    HMM_POS_INLINE int quad_prune(float* scores, float top, float floor) {
        Quad a = vsubq_f32(vld1q_f32(scores), vdupq_n_f32(top));
        vst1q_f32(scores, a);
        return vaddvq_u32(vbicq_u32((uint32x4_t) {1, 2, 4, 8}, vcltq_f32(a, vdupq_n_f32(floor))));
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
    #undef EACH
    #endif

    HMM_POS_INLINE void quad_offset(int32_t* to, const int32_t* from, int32_t start) {
        int32_t sums[4] = {from[0] + start, from[1] + start, from[2] + start, from[3] + start};
        for (int i = 0; i < 4; i++) to[i] = sums[i];
    }
    """
    ctypedef void WithAvx2 "HMM_POS_WITH_AVX2 void"
    bint has_avx2() noexcept nogil

    ctypedef struct ByteSums:  # 32 sums of 16 bits
        pass

    ByteSums no_sums() noexcept nogil
    void add_bytes(ByteSums* sums, const int8_t* at, bint wide) noexcept nogil
    void store_sums(int16_t* to, const ByteSums* sums, bint wide) noexcept nogil
    # Add eight floats to eight others.
    void add_floats(float* sums, const float* at, bint wide) noexcept nogil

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
