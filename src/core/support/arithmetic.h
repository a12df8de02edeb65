/* Python's arithmetic on machine numbers, shared by the block executor and the IR interpreter. Nothing here
 * traps, whatever its input. */
#ifndef PYENGINE_ARITHMETIC_H
#define PYENGINE_ARITHMETIC_H
#include <float.h>
#include <math.h>
#include <stdint.h>

typedef double F;
typedef int64_t I;
typedef uint64_t U; /* for arithmetic that may wrap */

#define INT_ROOM 9.2e18              /* a little under 2**63 */
#define EXACT_INTS 9007199254740992u /* 2**53 */

/* Python's remainder takes the sign of the divisor. */
static inline F float_remainder(F a, F b) {
    if (a > 0 && a < b) return a;
    F rest = fmod(a, b);
    if (rest == 0) return copysign(0.0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Python works from the exact remainder, then snaps the quotient to the nearest whole number. */
static inline F float_floor_quotient(F a, F b) {
    /* fmod is slow. Rounding cannot carry a quotient across a whole number, so only a whole one is in doubt. */
    F rounded = a / b;
    if (fabs(rounded) < 1e9 && fabs(b) < 1e6) {
        F towards_zero = (F)(I)rounded;
        if (towards_zero != rounded) return towards_zero - (rounded < 0);
        if (rounded != 0 && b == (F)(I)b && rounded * b == a) return rounded;
    }
    F rest = fmod(a, b), quotient = (a - rest) / b;
    if (rest != 0 && (rest < 0) != (b < 0)) quotient -= 1.0;
    if (quotient == 0) return copysign(0.0, a / b);
    F whole = floor(quotient);
    return quotient - whole > 0.5 ? whole + 1.0 : whole;
}

/* Returns NaN wherever Python has a special case or might raise; the caller then exits to Python. */
static inline F float_power(F a, F b) {
    if (!(fabs(a) <= DBL_MAX && fabs(b) <= DBL_MAX) || (a < 0 && b != floor(b))) return NAN;
    F size = pow(fabs(a), b);
    if (size != 0 && size < DBL_MIN) return NAN;
    return signbit(a) && fmod(fabs(b), 2.0) == 1.0 ? -size : size;
}

static inline F finite_atan2(F y, F x) {
    return fabs(x) <= DBL_MAX && fabs(y) <= DBL_MAX ? atan2(y, x) : NAN;
}

static inline I int_floor_quotient(I a, I b) {
    if (b == 0 || b == -1) return (I)(0 - (U)a);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline I int_remainder(I a, I b) {
    I rest = b == 0 || b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline I int_power(I a, I b) {
    U result = 1;
    for (I step = 0; step < b && step < 64; step++) result *= (U)a;
    return (I)result;
}

/* Whether a ** b may not be a 64-bit int. */
static inline I int_power_leaves(I a, I b) {
    F size = 1;
    if (b < 0 || b > 64) return 1;
    for (I step = 0; step < b; step++) size *= fabs((F)a);
    return size >= INT_ROOM;
}

/* The error of the rounded square of `a`, exactly, by splitting it into halves (Dekker). */
static inline F square_error(F a) {
    F spread = a * 134217729.0, high = spread - (spread - a), low = a - high;
    return ((high * high - a * a) + 2 * high * low) + low * low;
}

/* CPython works hypot out to some 100 bits and rounds once, so it gives the nearest float unless the true
 * value is all but halfway between two. So does this; such a case, or an extreme size, is NaN, an exit. */
static inline F nearest_hypot(F a, F b) {
    F first = a * a, second = b * b, sum = first + second, part = sum - first;
    F error = ((first - (sum - part)) + (second - part)) + (square_error(a) + square_error(b));
    F root = sqrt(sum);
    F correction = (((sum - root * root) - square_error(root)) + error) / (2 * root);
    F low = root + correction * (1 - 1e-9), high = root + correction * (1 + 1e-9);
    F result = (low == high) & (sum > 1e-200) & (sum < 1e200) ? low : NAN;
    return (a == 0) & (b == 0) ? 0.0 : result;
}

#endif
