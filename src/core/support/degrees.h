/* The sines and cosines of angles in degrees. */
#ifndef PYENGINE_DEGREES_H
#define PYENGINE_DEGREES_H
#include <math.h>

/* Taking whole quarter turns off in degrees is exact, so a child of a turned parent stays on its pixel.
 * Within 45 degrees, these terms of the Taylor series are good to the last place or so.
 * The second loop has no branch and no call, so that the compiler vectorises it. `degrees` is overwritten. */
static inline void sines_and_cosines(double *__restrict degrees, double *__restrict sines,
                                     double *__restrict cosines, int count) {
    const double WHOLE = 6755399441055744.0; /* adding 1.5 * 2**52 rounds to a whole number */
    for (int i = 0; i < count; i++)
        if (!(fabs(degrees[i]) < 1e9)) degrees[i] = fmod(degrees[i], 360);
    for (int i = 0; i < count; i++) {
        double quarters = (degrees[i] * (1.0 / 90) + WHOLE) - WHOLE;
        double x = (degrees[i] - 90.0 * quarters) * (3.14159265358979323846 / 180), u = x * x, v = u * u;
        double odd = x + x * u * ((-1.0 / 6 + u * (1.0 / 120)) + v * ((-1.0 / 5040 + u * (1.0 / 362880)) +
                     v * ((-1.0 / 39916800 + u * (1.0 / 6227020800)) + v * (-1.0 / 1307674368000))));
        double even = 1 + u * ((-1.0 / 2 + u * (1.0 / 24)) + v * ((-1.0 / 720 + u * (1.0 / 40320)) +
                      v * ((-1.0 / 3628800 + u * (1.0 / 479001600)) +
                      v * (-1.0 / 87178291200 + u * (1.0 / 20922789888000)))));
        /* From -2 to 2 quarter turns, whose own sine and cosine are 0, 1 or -1. */
        double turn = quarters - 4 * ((quarters * 0.25 + WHOLE) - WHOLE);
        double along = 1 - fabs(turn), across = turn * (2 - fabs(turn));
        sines[i] = (odd * along + even * across) + 0.0;
        cosines[i] = (even * along - odd * across) + 0.0;
    }
}

#endif
