/* Two-lane SIMD on an (x, y) pair of doubles: SSE2, or a scalar fallback. A comparison is false for a NaN. */
#ifndef PYENGINE_SIMD2_H
#define PYENGINE_SIMD2_H
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Pixel snapping adds PAIR_NUDGE, truncates and subtracts PAIR_BIAS. For values within PAIR_BIAS of 0, that
 * matches `snap` in quads.pxd. */
#define PAIR_BIAS 1048576
#define PAIR_NUDGE (0.5 + 1e-6 + PAIR_BIAS)

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>

typedef __m128d Pair;

static inline Pair pair(double x, double y) { return _mm_setr_pd(x, y); }
static inline double y_of(Pair a) { return _mm_cvtsd_f64(_mm_unpackhi_pd(a, a)); }
static inline Pair twice_x(Pair a) { return _mm_unpacklo_pd(a, a); }
static inline Pair twice_y(Pair a) { return _mm_unpackhi_pd(a, a); }
static inline Pair plus(Pair a, Pair b) { return _mm_add_pd(a, b); }
static inline Pair minus(Pair a, Pair b) { return _mm_sub_pd(a, b); }
static inline Pair times(Pair a, Pair b) { return _mm_mul_pd(a, b); }
static inline Pair magnitude(Pair a) { return _mm_andnot_pd(_mm_set1_pd(-0.0), a); }
static inline int both_below(Pair a, Pair b) { return _mm_movemask_pd(_mm_cmplt_pd(a, b)) == 3; }
static inline int both_at_most(Pair a, Pair b) { return _mm_movemask_pd(_mm_cmple_pd(a, b)) == 3; }

static inline void store_floats(float *out, Pair a, Pair b) {
    _mm_storeu_ps(out, _mm_movelh_ps(_mm_cvtpd_ps(a), _mm_cvtpd_ps(b)));
}

/* The edges of a TURNED quad; see render/quads.pxd. */
static inline void pack_turned(int16_t *out, Pair pivot, uint32_t angle) {
    __m128i place = _mm_slli_epi32(_mm_cvtpd_epi32(times(pivot, _mm_set1_pd(64))), 10);
    _mm_storel_epi64((__m128i *)out, _mm_or_si128(place, _mm_setr_epi32(angle >> 10, angle & 1023, 0, 0)));
}

/* Write the x and y of `start`, then of `end`, snapped to whole pixels. They must fit 16 bits. */
static inline void snap_box(int16_t *out, Pair start, Pair end) {
    const Pair nudge = _mm_set1_pd(PAIR_NUDGE);
    __m128i first = _mm_cvttpd_epi32(plus(start, nudge)), last = _mm_cvttpd_epi32(plus(end, nudge));
    __m128i whole = _mm_sub_epi32(_mm_unpacklo_epi64(first, last), _mm_set1_epi32(PAIR_BIAS));
    _mm_storel_epi64((__m128i *)out, _mm_packs_epi32(whole, whole));
}

#else

typedef struct { double x, y; } Pair;

static inline Pair pair(double x, double y) { Pair both = {x, y}; return both; }
static inline double y_of(Pair a) { return a.y; }
static inline Pair twice_x(Pair a) { return pair(a.x, a.x); }
static inline Pair twice_y(Pair a) { return pair(a.y, a.y); }
static inline Pair plus(Pair a, Pair b) { return pair(a.x + b.x, a.y + b.y); }
static inline Pair minus(Pair a, Pair b) { return pair(a.x - b.x, a.y - b.y); }
static inline Pair times(Pair a, Pair b) { return pair(a.x * b.x, a.y * b.y); }
static inline Pair magnitude(Pair a) { return pair(fabs(a.x), fabs(a.y)); }
static inline int both_below(Pair a, Pair b) { return a.x < b.x && a.y < b.y; }
static inline int both_at_most(Pair a, Pair b) { return a.x <= b.x && a.y <= b.y; }

static inline void store_floats(float *out, Pair a, Pair b) {
    out[0] = (float)a.x, out[1] = (float)a.y, out[2] = (float)b.x, out[3] = (float)b.y;
}

static inline void pack_turned(int16_t *out, Pair pivot, uint32_t angle) {
    const uint32_t x = (uint32_t)lrint(64 * pivot.x), y = (uint32_t)lrint(64 * pivot.y);
    const uint32_t words[2] = {x << 10 | angle >> 10, y << 10 | (angle & 1023)};
    memcpy(out, words, sizeof words);
}

static inline int16_t snap_edge(double edge) { return (int16_t)((int32_t)(edge + PAIR_NUDGE) - PAIR_BIAS); }

static inline void snap_box(int16_t *out, Pair start, Pair end) {
    out[0] = snap_edge(start.x), out[1] = snap_edge(start.y);
    out[2] = snap_edge(end.x), out[3] = snap_edge(end.y);
}

#endif
#endif
