/* The position of an integer's highest set bit, by one instruction where the compiler has it. */
#pragma once

#include <stdint.h>

/* As Python's int.bit_length(). */
static inline int bit_length(uint64_t value) {
#if defined(__GNUC__)
    return value ? 64 - __builtin_clzll(value) : 0;
#else
    int length = 0;
    for (int step = 32; step; step /= 2) {
        if (value >> step) {
            value >>= step;
            length += step;
        }
    }
    return length + (int)value;
#endif
}
