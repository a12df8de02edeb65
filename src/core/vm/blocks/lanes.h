/* The block executor's operations, each a loop over a block of 8-byte lanes that the C compiler vectorises.
 *
 * No operation traps or fails, whatever its input: where Python would raise or outgrow 64 bits, the
 * compiler adds a test and an exit. A mask is an integer, 0 or 1. Costly operations take the mask of
 * the lanes that need them as their third operand. A target never overlaps an operand.
 * `add_product` saves a pass over memory, but still rounds twice.
 */
#ifndef PYENGINE_LANES_H
#define PYENGINE_LANES_H
#include "support/arithmetic.h"

/* For 0 <= a < 2**52. Unlike a cast, this vectorises without AVX-512. */
static inline F small_int_to_float(U a) {
    union { U bits; F number; } both = {a | 0x4330000000000000u};
    return both.number - 4503599627370496.0;
}

/* name, type of the result, type of the first two operands, expression */
#define LANE_OPERATIONS(X) \
    X(copy, I, I, a[i]) \
    X(select, I, I, (a[i] & -c[i]) | (b[i] & (c[i] - 1))) \
    X(bit_and, I, I, a[i] & b[i]) \
    X(bit_or, I, I, a[i] | b[i]) \
    X(bit_xor, I, I, a[i] ^ b[i]) \
    X(fadd, F, F, a[i] + b[i]) \
    X(fsub, F, F, a[i] - b[i]) \
    X(fmul, F, F, a[i] * b[i]) \
    X(add_product, F, F, a[i] * b[i] + ((const F *)c)[i]) \
    X(fdiv, F, F, a[i] / b[i]) \
    X(fneg, F, F, -a[i]) \
    X(fabs, F, F, fabs(a[i])) \
    X(sqrt, F, F, sqrt(a[i])) \
    X(copysign, F, F, copysign(a[i], b[i])) \
    X(hypot, F, F, nearest_hypot(a[i], b[i])) \
    X(floor, F, F, floor(a[i])) \
    X(ceil, F, F, ceil(a[i])) \
    X(rint, F, F, rint(a[i])) \
    X(flt, I, F, a[i] < b[i]) \
    X(fle, I, F, a[i] <= b[i]) \
    X(feq, I, F, a[i] == b[i]) \
    X(fne, I, F, a[i] != b[i]) \
    X(not_finite, I, F, (fabs(a[i]) <= DBL_MAX) ^ 1) \
    X(to_int, I, F, fabs(a[i]) < INT_ROOM ? (I)a[i] : 0) \
    X(to_int_leaves, I, F, (fabs(a[i]) < INT_ROOM) ^ 1) \
    X(to_float, F, I, (F)a[i]) \
    X(small_to_float, F, U, small_int_to_float(a[i])) \
    X(inexact, I, U, a[i] + EXACT_INTS > 2 * EXACT_INTS) \
    X(iadd, U, U, a[i] + b[i]) \
    X(isub, U, U, a[i] - b[i]) \
    X(imul, U, U, a[i] * b[i]) \
    X(iadd_leaves, U, U, ((a[i] ^ (a[i] + b[i])) & (b[i] ^ (a[i] + b[i]))) >> 63) \
    X(isub_leaves, U, U, ((a[i] ^ b[i]) & (a[i] ^ (a[i] - b[i]))) >> 63) \
    X(imul_leaves, I, I, fabs((F)a[i] * (F)b[i]) >= INT_ROOM) \
    X(shift_left, U, U, a[i] << (b[i] & 63)) \
    X(shift_right, I, I, a[i] >> (b[i] & 63)) \
    X(shift_right_positive, U, U, a[i] >> (b[i] & 63)) \
    X(ilt, I, I, a[i] < b[i]) \
    X(ile, I, I, a[i] <= b[i]) \
    X(ieq, I, I, a[i] == b[i]) \
    X(ine, I, I, a[i] != b[i]) \
    X(ifloordiv, I, I, c[i] ? int_floor_quotient(a[i], b[i]) : 0) \
    X(imod, I, I, c[i] ? int_remainder(a[i], b[i]) : 0) \
    X(ipow, I, I, c[i] ? int_power(a[i], b[i]) : 0) \
    X(ipow_leaves, I, I, c[i] ? int_power_leaves(a[i], b[i]) : 0) \
    X(ffloordiv, F, F, c[i] ? float_floor_quotient(a[i], b[i]) : 0) \
    X(fmod, F, F, c[i] ? float_remainder(a[i], b[i]) : 0) \
    X(fpow, F, F, c[i] ? float_power(a[i], b[i]) : 0) \
    X(atan2, F, F, c[i] ? finite_atan2(a[i], b[i]) : 0) \
    X(sin, F, F, c[i] ? sin(a[i]) : 0) \
    X(cos, F, F, c[i] ? cos(a[i]) : 0) \
    X(tan, F, F, c[i] ? tan(a[i]) : 0) \
    X(asin, F, F, c[i] ? asin(a[i]) : 0) \
    X(acos, F, F, c[i] ? acos(a[i]) : 0) \
    X(atan, F, F, c[i] ? atan(a[i]) : 0) \
    X(tanh, F, F, c[i] ? tanh(a[i]) : 0) \
    X(exp, F, F, c[i] ? exp(a[i]) : 0) \
    X(log, F, F, c[i] ? log(a[i]) : 0)

typedef void (*LaneOperation)(void *target, const void *a, const void *b, const void *c, int count);

typedef struct {
    const LaneOperation *operations;
    void (*copy_where)(I *target, const I *source, const I *mask, int count);
    int (*first_nonzero)(const I *lanes, int start, int end);
} LaneTable;

#define LANE_LOOP(prefix, name, Result, Operand, expression) \
    static void prefix##name(void *__restrict target, const void *__restrict first, \
                             const void *__restrict second, const void *__restrict third, int count) { \
        const Operand *a = (const Operand *)first, *b = (const Operand *)second; \
        const I *c = (const I *)third; \
        (void)b, (void)c; \
        for (int i = 0; i < count; i++) ((Result *)target)[i] = (Result)(expression); \
    }

#define LANE_TABLE(prefix, TARGET, ADDRESS) \
    TARGET static void prefix##copy_where(I *__restrict target, const I *__restrict source, \
                                          const I *__restrict mask, int count) { \
        for (int i = 0; i < count; i++) target[i] = (source[i] & -mask[i]) | (target[i] & (mask[i] - 1)); \
    } \
    TARGET static int prefix##first_nonzero(const I *lanes, int start, int end) { \
        for (; start + 16 <= end; start += 16) { \
            I any = 0; \
            for (int i = 0; i < 16; i++) any |= lanes[start + i]; \
            if (any) break; \
        } \
        while (start < end && !lanes[start]) start++; \
        return start; \
    } \
    static const LaneOperation prefix##operations[] = {LANE_OPERATIONS(ADDRESS)}; \
    static const LaneTable prefix##table = {prefix##operations, prefix##copy_where, prefix##first_nonzero};

#define LANE_NAME(name, Result, Operand, expression) #name " "
#define LANE_NAMES LANE_OPERATIONS(LANE_NAME)

#define PLAIN_LOOP(name, Result, Operand, expression) LANE_LOOP(plain_, name, Result, Operand, expression)
#define PLAIN_ADDRESS(name, Result, Operand, expression) plain_##name,
LANE_OPERATIONS(PLAIN_LOOP)
LANE_TABLE(plain_, , PLAIN_ADDRESS)

/* The same loops for AVX2, chosen at run time so that wheels run anywhere. No FMA, which rounds differently.
 * */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#define WIDE __attribute__((target("avx2")))
#define WIDE_LOOP(name, Result, Operand, expression) WIDE LANE_LOOP(wide_, name, Result, Operand, expression)
#define WIDE_ADDRESS(name, Result, Operand, expression) wide_##name,
LANE_OPERATIONS(WIDE_LOOP)
LANE_TABLE(wide_, WIDE, WIDE_ADDRESS)
static inline const LaneTable *lane_table(int portable) {
    return !portable && __builtin_cpu_supports("avx2") ? &wide_table : &plain_table;
}
#else
static inline const LaneTable *lane_table(int portable) { return (void)portable, &plain_table; }
#endif

#endif
