/* Alpha blending for the software rasterizer: a row of RGBA bytes, times a tint, onto 0xAARRGGBB words. */

#include <stdint.h>

#if defined(__wasm_simd128__) && !defined(__SSE2__) /* Emscripten has SSE2's intrinsics for those who ask so */
#define __SSE__ 1
#define __SSE2__ 1
#endif

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define HAS_SSE2 1
#endif

static inline uint32_t scaled(uint32_t product) { /* divided by 255, to the nearest */
    return (product + 128 + ((product + 128) >> 8)) >> 8;
}

#ifdef HAS_SSE2
static inline __m128i scaled_lanes(__m128i product) {
    product = _mm_add_epi16(product, _mm_set1_epi16(128));
#ifdef __wasm_simd128__ /* which has no high multiply */
    return _mm_srli_epi16(_mm_add_epi16(product, _mm_srli_epi16(product, 8)), 8);
#else
    return _mm_mulhi_epu16(product, _mm_set1_epi16(257));
#endif
}

/* Blend two pixels, one channel in each lane, with exactly the result of the scalar loop below. */
static inline __m128i blend_pair(__m128i over, __m128i under, __m128i tint, int tinted) {
    if (tinted) over = scaled_lanes(_mm_mullo_epi16(over, tint));
    __m128i alpha = _mm_shufflehi_epi16(_mm_shufflelo_epi16(over, 0xFF), 0xFF);
    __m128i rest = _mm_xor_si128(alpha, _mm_set1_epi16(255));
    over = _mm_shufflehi_epi16(_mm_shufflelo_epi16(over, 0xC6), 0xC6); /* swap red and blue */
    over = _mm_or_si128(over, _mm_setr_epi16(0, 0, 0, 255, 0, 0, 0, 255));
    return scaled_lanes(_mm_add_epi16(_mm_mullo_epi16(over, alpha), _mm_mullo_epi16(under, rest)));
}

/* The same for the multiply mode, by which a light map covers a whole view. It keeps `under`'s alpha. */
static inline __m128i multiply_pair(__m128i over, __m128i under, __m128i tint) {
    __m128i own = _mm_shufflehi_epi16(_mm_shufflelo_epi16(over, 0xFF), 0xFF);
    over = scaled_lanes(_mm_mullo_epi16(over, tint));
    __m128i rest = _mm_xor_si128(_mm_shufflehi_epi16(_mm_shufflelo_epi16(over, 0xFF), 0xFF), _mm_set1_epi16(255));
    over = _mm_shufflehi_epi16(_mm_shufflelo_epi16(over, 0xC6), 0xC6);
    __m128i factor = _mm_add_epi16(scaled_lanes(_mm_mullo_epi16(over, own)), rest);
    factor = _mm_or_si128(_mm_min_epi16(factor, _mm_set1_epi16(255)), _mm_setr_epi16(0, 0, 0, 255, 0, 0, 0, 255));
    return scaled_lanes(_mm_mullo_epi16(under, factor));
}
#endif

/* `mode` is 0 for normal, 1 for add, or 2 for multiply, whose tint is premultiplied by alpha. */
static inline void blend_row(uint32_t* out, const uint8_t* pixels, int count, const uint8_t* tint, int mode) {
    int at = 0;
#ifdef HAS_SSE2
    if (mode != 1) {
        const __m128i zero = _mm_setzero_si128();
        const __m128i tints =
            _mm_setr_epi16(tint[0], tint[1], tint[2], tint[3], tint[0], tint[1], tint[2], tint[3]);
        const int tinted = (tint[0] & tint[1] & tint[2] & tint[3]) != 255;
        for (; at + 4 <= count; at += 4) {
            __m128i over = _mm_loadu_si128((const __m128i*)(pixels + 4 * at));
            __m128i under = _mm_loadu_si128((const __m128i*)(out + at));
            __m128i low = _mm_unpacklo_epi8(under, zero), high = _mm_unpackhi_epi8(under, zero);
            if (mode == 0) {
                low = blend_pair(_mm_unpacklo_epi8(over, zero), low, tints, tinted);
                high = blend_pair(_mm_unpackhi_epi8(over, zero), high, tints, tinted);
            } else {
                low = multiply_pair(_mm_unpacklo_epi8(over, zero), low, tints);
                high = multiply_pair(_mm_unpackhi_epi8(over, zero), high, tints);
            }
            _mm_storeu_si128((__m128i*)(out + at), _mm_packus_epi16(low, high));
        }
    }
#endif
    for (; at < count; at++) {
        const uint8_t* pixel = pixels + 4 * at;
        uint32_t alpha = scaled(pixel[3] * tint[3]), word = out[at] >> 24;
        if (mode == 0) word = scaled(255 * alpha + word * (255 - alpha));
        for (int channel = 0; channel < 3; channel++) {
            uint32_t over = scaled(pixel[channel] * tint[channel]);
            uint32_t under = out[at] >> (16 - 8 * channel) & 255;
            uint32_t mixed = mode == 0   ? scaled(over * alpha + under * (255 - alpha))
                             : mode == 1 ? under + scaled(over * alpha)
                                         : scaled(under * (scaled(over * pixel[3]) + 255 - alpha));
            word = word << 8 | (mixed < 255 ? mixed : 255);
        }
        out[at] = word;
    }
}
