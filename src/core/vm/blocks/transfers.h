/* Moving 8-byte cells between a block's lanes and a pool's column. */
#ifndef PYENGINE_TRANSFERS_H
#define PYENGINE_TRANSFERS_H
#include <stdint.h>

/* Keeps GCC from vectorising the loop around it, whose indexes it would shuffle at twice the cost. */
#if defined(__GNUC__)
#define STAY_SCALAR(index) __asm__("" : "+r"(index))
#else
#define STAY_SCALAR(index) (void)0
#endif

/* Four at a time, since these loops are too short to hide their own branches. */
static inline void gather_cells(void *__restrict lanes, const void *column, const int32_t *rows, int count) {
    int64_t *to = (int64_t *)lanes;
    const int64_t *from = (const int64_t *)column;
    for (; count >= 4; count -= 4, to += 4, rows += 4) {
        STAY_SCALAR(rows);
        to[0] = from[rows[0]], to[1] = from[rows[1]], to[2] = from[rows[2]], to[3] = from[rows[3]];
    }
    for (int i = 0; i < count; i++) to[i] = from[rows[i]];
}

static inline void scatter_cells(void *__restrict column, const void *lanes, const int32_t *rows, int count) {
    int64_t *to = (int64_t *)column;
    const int64_t *from = (const int64_t *)lanes;
    for (; count >= 4; count -= 4, from += 4, rows += 4) {
        STAY_SCALAR(rows);
        to[rows[0]] = from[0], to[rows[1]] = from[1], to[rows[2]] = from[2], to[rows[3]] = from[3];
    }
    for (int i = 0; i < count; i++) to[rows[i]] = from[i];
}

/* Ask for memory that is needed soon. An address past the end of a column does no harm. */
static inline void prefetch_lines(uintptr_t address, int lines) {
#if defined(__GNUC__)
    for (int line = 0; line < lines; line++) __builtin_prefetch((const void *)(address + 64 * line), 0, 2);
#else
    (void)address, (void)lines;
#endif
}

#endif
