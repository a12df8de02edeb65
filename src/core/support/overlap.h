/* Whether two rectangles overlap, each given as its x, y, width and height. The answer is that of pygame-ce's FRect. */
#ifndef PYENGINE_OVERLAP_H
#define PYENGINE_OVERLAP_H

/* Overlap on one axis. A negative size extends backwards from the start. */
static inline int spans_overlap(double a, double a_size, double b, double b_size) {
    double a_end = a + a_size, b_end = b + b_size;
    return a_size != 0 && b_size != 0 && (a < a_end ? a : a_end) < (b > b_end ? b : b_end)
        && (a > a_end ? a : a_end) > (b < b_end ? b : b_end);
}

static inline int areas_overlap(const double *a, const double *b) {
    if (a[2] > 0 && a[3] > 0 && b[2] > 0 && b[3] > 0) /* branch-free, since overlaps are hard to predict */
        return (a[0] < b[0] + b[2]) & (b[0] < a[0] + a[2]) & (a[1] < b[1] + b[3]) & (b[1] < a[1] + a[3]);
    return spans_overlap(a[0], a[2], b[0], b[2]) && spans_overlap(a[1], a[3], b[1], b[3]);
}

#endif
