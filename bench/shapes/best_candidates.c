/* Searches for the best candidate, whose helpers return a huge value for a miss. */
#include "kernels.h"

#include <float.h>
#include <limits.h>
#include <math.h>

static float range_to_wall(float dx, float dy, const struct wall *w) {
    float side0 = dx * w->y0 - dy * w->x0, side1 = dx * w->y1 - dy * w->x1;
    if (side0 * side1 >= 0)
        return FLT_MAX;
    float range = (w->x0 * w->y1 - w->y0 * w->x1) / (side1 - side0);
    return range > 0 ? range : FLT_MAX;
}

/* Robotics: what a laser scanner at the origin would measure. */
void laser_ranges(int beams, const float *restrict dx, const float *restrict dy, int m,
                  const struct wall *restrict walls, float reach, float *restrict range) {
#pragma omp simd
    for (int i = 0; i < beams; i++) {
        float nearest = reach;
        for (int k = 0; k < m; k++) {
            float r = range_to_wall(dx[i], dy[i], &walls[k]);
            if (r < nearest)
                nearest = r;
        }
        range[i] = nearest;
    }
}

static double match_error(double mass, double time, const struct compound *c) {
    double drift = time - c->time;
    if (fabs(drift) > 1.5)
        return 1e30;
    double ppm = (mass - c->mass) / c->mass * 1e6;
    return sqrt(ppm * ppm / 25 + drift * drift * 4);
}

/* Mass spectrometry: the compound of a library that best explains each peak, or -1. */
void identify_peaks(int n, const double *restrict mass, const double *restrict time, int m,
                    const struct compound *restrict library, int *restrict match) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double least = 1e30;
        int best = -1;
        for (int k = 0; k < m; k++) {
            double error = match_error(mass[i], time[i], &library[k]);
            if (error < least) {
                least = error;
                best = k;
            }
        }
        match[i] = best;
    }
}

static int quote(int grams, int km, const struct tariff *t) {
    if (grams > t->max_grams || km > t->max_km)
        return INT_MAX;
    return t->base + (grams + 499) / 500 * t->per_half_kilo + km * t->per_100_km / 100;
}

/* Logistics: the lowest price at which each parcel can be sent. */
void cheapest_postage(int n, const int *restrict grams, const int *restrict km, int m,
                      const struct tariff *restrict tariffs, int *restrict cents) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int lowest = INT_MAX;
        for (int k = 0; k < m; k++) {
            int price = quote(grams[i], km[i], &tariffs[k]);
            if (price < lowest)
                lowest = price;
        }
        cents[i] = lowest;
    }
}
