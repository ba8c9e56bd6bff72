/* Interpolation at positions that the data gives, with indices clamped or wrapped. */
#include "kernels.h"

#include <math.h>

static int clamp(int value, int lo, int hi) {
    return value < lo ? lo : value > hi ? hi : value;
}

/* Music: a Catmull-Rom oscillator. The size of the table is a power of two. */
void wavetable(int n, const float *restrict phase, int size, const float *restrict table,
               float *restrict out) {
    int mask = size - 1;
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float position = phase[i] * size;
        int at = (int)position;
        float t = position - at;
        float a = table[(at - 1) & mask], b = table[at & mask];
        float c = table[(at + 1) & mask], d = table[(at + 2) & mask];
        float cubic = 3 * (b - c) + d - a, square = 2 * a - 5 * b + 4 * c - d;
        out[i] = b + 0.5f * t * (c - a + t * (square + t * cubic));
    }
}

/* Video: resample a frame at the places that optical flow points to. */
void warp_frame(int width, int height, const uint8_t *restrict frame, const float *restrict map_x,
                const float *restrict map_y, uint8_t *restrict out) {
#pragma omp simd
    for (int i = 0; i < width * height; i++) {
        int x = (int)floorf(map_x[i]), y = (int)floorf(map_y[i]);
        float fx = map_x[i] - x, fy = map_y[i] - y;
        int x0 = clamp(x, 0, width - 1), x1 = clamp(x + 1, 0, width - 1);
        int y0 = clamp(y, 0, height - 1), y1 = clamp(y + 1, 0, height - 1);
        float top = frame[y0 * width + x0] * (1 - fx) + frame[y0 * width + x1] * fx;
        float bottom = frame[y1 * width + x0] * (1 - fx) + frame[y1 * width + x1] * fx;
        out[i] = (uint8_t)(top + fy * (bottom - top) + 0.5f);
    }
}

/* Wind energy: each turbine's output, from a power curve in equal steps of speed. */
void turbine_power(int n, const double *restrict wind, int points, const double *restrict curve,
                   double first, double step, double *restrict power) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double position = (wind[i] - first) / step;
        int below = (int)floor(position);
        double t = position - below;
        double lo = curve[clamp(below, 0, points - 1)];
        double hi = curve[clamp(below + 1, 0, points - 1)];
        power[i] = lo + t * (hi - lo);
    }
}
