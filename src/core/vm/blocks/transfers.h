/* Moving 8-byte cells between a block's lanes and a pool's column. */
#ifndef PYENGINE_TRANSFERS_H
#define PYENGINE_TRANSFERS_H
#include <stdint.h>

/* Four at a time, since these loops are too short to hide their own branches. */
static inline void gather_cells(void *__restrict lanes, const void *column, const int32_t *rows, int count) {
    int64_t *to = (int64_t *)lanes;
    const int64_t *from = (const int64_t *)column;
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        to[i] = from[rows[i]], to[i + 1] = from[rows[i + 1]];
        to[i + 2] = from[rows[i + 2]], to[i + 3] = from[rows[i + 3]];
    }
    for (; i < count; i++) to[i] = from[rows[i]];
}

static inline void scatter_cells(void *__restrict column, const void *lanes, const int32_t *rows, int count) {
    int64_t *to = (int64_t *)column;
    const int64_t *from = (const int64_t *)lanes;
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        to[rows[i]] = from[i], to[rows[i + 1]] = from[i + 1];
        to[rows[i + 2]] = from[i + 2], to[rows[i + 3]] = from[i + 3];
    }
    for (; i < count; i++) to[rows[i]] = from[i];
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
