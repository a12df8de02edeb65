/* The sine and cosine of an angle in degrees. */
#ifndef PYENGINE_DEGREES_H
#define PYENGINE_DEGREES_H
#include <math.h>

/* Taking whole quarter turns off in degrees is exact, so a child of a turned parent stays on its pixel.
 * Within 45 degrees, these terms of the Taylor series are good to the last place or so. */
static inline void sine_and_cosine(double degrees, double *sine, double *cosine) {
    if (!(fabs(degrees) < 1e9)) degrees = fmod(degrees, 360);
    if (degrees != degrees) {
        *sine = *cosine = degrees;
        return;
    }
    int quarters = (int)(degrees * (1.0 / 90) + (degrees < 0 ? -0.5 : 0.5));
    double x = (degrees - 90.0 * quarters) * (3.14159265358979323846 / 180), u = x * x, v = u * u;
    double odd = x + x * u * ((-1.0 / 6 + u * (1.0 / 120)) + v * ((-1.0 / 5040 + u * (1.0 / 362880)) +
                 v * ((-1.0 / 39916800 + u * (1.0 / 6227020800)) + v * (-1.0 / 1307674368000))));
    double even = 1 + u * ((-1.0 / 2 + u * (1.0 / 24)) + v * ((-1.0 / 720 + u * (1.0 / 40320)) +
                  v * ((-1.0 / 3628800 + u * (1.0 / 479001600)) +
                  v * (-1.0 / 87178291200 + u * (1.0 / 20922789888000)))));
    double around[4] = {odd, even, 0.0 - odd, 0.0 - even};
    *sine = around[quarters & 3];
    *cosine = around[(quarters + 1) & 3];
}

#endif
