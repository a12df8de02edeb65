/* A box's left, top, right and bottom, as the x and y of the six vertices of its two triangles. */
#ifndef PYENGINE_TRIANGLES_H
#define PYENGINE_TRIANGLES_H
#include <stdint.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>

static inline void spread_lanes(float *out, __m128 edges) {
    _mm_storeu_ps(out, _mm_shuffle_ps(edges, edges, _MM_SHUFFLE(1, 2, 1, 0)));
    _mm_storeu_ps(out + 4, _mm_shuffle_ps(edges, edges, _MM_SHUFFLE(1, 0, 3, 2)));
    _mm_storeu_ps(out + 8, _mm_shuffle_ps(edges, edges, _MM_SHUFFLE(3, 0, 3, 2)));
}

static inline void spread_box(float *out, const float *edges) { spread_lanes(out, _mm_loadu_ps(edges)); }

static inline void spread_whole_box(float *out, const int16_t *edges) {
    __m128i narrow = _mm_loadl_epi64((const __m128i *)edges);
    spread_lanes(out, _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(narrow, narrow), 16)));
}

#else

static inline void spread_box(float *out, const float *edges) {
    const float left = edges[0], top = edges[1], right = edges[2], bottom = edges[3];
    out[0] = out[6] = out[10] = left, out[1] = out[3] = out[7] = top;
    out[2] = out[4] = out[8] = right, out[5] = out[9] = out[11] = bottom;
}

static inline void spread_whole_box(float *out, const int16_t *edges) {
    const float wide[4] = {edges[0], edges[1], edges[2], edges[3]};
    spread_box(out, wide);
}

#endif
#endif
