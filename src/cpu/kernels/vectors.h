/* The steps that need x86 intrinsics: gcc 12 vectorises no f16 conversion and no transposition, and
 * widens bytes and halves through extra shuffles. TF_VECTOR_BYTES is 0 on other processors. */
#ifndef TF_CPU_KERNELS_VECTORS_H
#define TF_CPU_KERNELS_VECTORS_H

#include "cpu/kernels/prelude.h"

#if defined(__AVX512BW__)
#include <immintrin.h>
#define TF_VECTOR_BYTES 64
#define TF_VECTOR_BITS 512
#define TF_SIMD(name) _mm512_##name
typedef __m512i tf_vector_t;
#elif defined(__AVX2__) && defined(__F16C__)
#include <immintrin.h>
#define TF_VECTOR_BYTES 32
#define TF_VECTOR_BITS 256
#define TF_SIMD(name) _mm256_##name
typedef __m256i tf_vector_t;
#elif defined(__SSE2__)
#include <emmintrin.h>
#define TF_VECTOR_BYTES 16
#define TF_VECTOR_BITS 128
#define TF_SIMD(name) _mm_##name
typedef __m128i tf_vector_t;
#else
#define TF_VECTOR_BYTES 0
#endif

#define TF_WIDENS (TF_VECTOR_BYTES >= 32)
/* Lanes of 32 bits in a vector. */
#define TF_VECTOR_LANES (TF_VECTOR_BYTES / 4)

#if TF_VECTOR_BYTES

TF_INLINE __m128i tf_load_strip(const char *from) { return _mm_loadu_si128((const void *)from); }

/* A vector whose 16-byte parts come from places `pitch` bytes apart. */
TF_INLINE tf_vector_t tf_load_strips(const char *from, int64_t pitch) {
#if TF_VECTOR_BYTES == 64
    __m512i strips = _mm512_castsi128_si512(tf_load_strip(from));
    strips = _mm512_inserti32x4(strips, tf_load_strip(from + pitch), 1);
    strips = _mm512_inserti32x4(strips, tf_load_strip(from + 2 * pitch), 2);
    return _mm512_inserti32x4(strips, tf_load_strip(from + 3 * pitch), 3);
#elif TF_VECTOR_BYTES == 32
    return _mm256_set_m128i(tf_load_strip(from + pitch), tf_load_strip(from));
#else
    (void)pitch;
    return tf_load_strip(from);
#endif
}

/* `to` is aligned. */
TF_INLINE void tf_stream_vector(char *to, const char *from) {
    tf_vector_t vector;
    memcpy(&vector, from, sizeof vector);
    TF_CAT(TF_SIMD(stream_si), TF_VECTOR_BITS)((void *)to, vector);
}

/* Within each 16 bytes, the elements of the low or high halves of a and b, in turns. */
TF_INLINE tf_vector_t tf_interleave(tf_vector_t a, tf_vector_t b, bool high, int64_t bytes) {
    switch (bytes) {
    case 1: return high ? TF_SIMD(unpackhi_epi8)(a, b) : TF_SIMD(unpacklo_epi8)(a, b);
    case 2: return high ? TF_SIMD(unpackhi_epi16)(a, b) : TF_SIMD(unpacklo_epi16)(a, b);
    case 4: return high ? TF_SIMD(unpackhi_epi32)(a, b) : TF_SIMD(unpacklo_epi32)(a, b);
    default: return high ? TF_SIMD(unpackhi_epi64)(a, b) : TF_SIMD(unpacklo_epi64)(a, b);
    }
}

#endif

#if TF_WIDENS

#if TF_VECTOR_BYTES == 64
TF_INLINE __m256i tf_load_half(const char *from) { return _mm256_loadu_si256((const void *)from); }
TF_INLINE __m128i tf_load_quarter(const char *from) { return tf_load_strip(from); }
#else
TF_INLINE __m128i tf_load_half(const char *from) { return tf_load_strip(from); }
TF_INLINE __m128i tf_load_quarter(const char *from) { return _mm_loadl_epi64((const void *)from); }
#endif

TF_INLINE tf_vector_t tf_widen_in_kind(const char *from, tfold_data_type_t type) {
    switch (type) {
    case TFOLD_F16: return (tf_vector_t)TF_SIMD(cvtph_ps)(tf_load_half(from));
    case TFOLD_BF16: return TF_SIMD(slli_epi32)(TF_SIMD(cvtepu16_epi32)(tf_load_half(from)), 16);
    case TFOLD_S16: return TF_SIMD(cvtepi16_epi32)(tf_load_half(from));
    case TFOLD_U16: return TF_SIMD(cvtepu16_epi32)(tf_load_half(from));
    case TFOLD_S8: return TF_SIMD(cvtepi8_epi32)(tf_load_quarter(from));
    case TFOLD_U8: return TF_SIMD(cvtepu8_epi32)(tf_load_quarter(from));
    default:
        return TF_SIMD(min_epu32)(TF_SIMD(cvtepu8_epi32)(tf_load_quarter(from)),
                                  TF_SIMD(set1_epi32)(1));
    }
}

/* TF_VECTOR_LANES elements of 8 or 16 bits, as f32 or s32. */
TF_INLINE tf_vector_t tf_widen_vector(const char *from, tfold_data_type_t type,
                                      tfold_data_type_t wide) {
    const tf_vector_t vector = tf_widen_in_kind(from, type);
    const bool to_float = wide == TFOLD_F32 && !tf_type_is_float((int)type);
    return to_float ? (tf_vector_t)TF_SIMD(cvtepi32_ps)(vector) : vector;
}

TF_INLINE void tf_narrow_vector_to_f16(char *to, const float *from) {
    const __auto_type halves =
        TF_SIMD(cvtps_ph)(TF_SIMD(loadu_ps)(from), _MM_FROUND_TO_NEAREST_INT);
    memcpy(to, &halves, sizeof halves);
}

#endif

#endif
