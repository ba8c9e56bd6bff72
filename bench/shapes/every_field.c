/* Flat loops that treat every field of a struct alike, each with its own constants. */
#include "kernels.h"

/* Navigation: an accelerometer's readings, with the bias and scale of each axis taken out. */
void calibrate_axes(int n, const struct vec3 *restrict raw, struct vec3 bias, struct vec3 scale,
                    struct vec3 *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        out[i].x = (raw[i].x - bias.x) * scale.x;
        out[i].y = (raw[i].y - bias.y) * scale.y;
        out[i].z = (raw[i].z - bias.z) * scale.z;
    }
}

/* Photography: a warm, slightly faded tint. */
void tint_pixels(int n, const struct rgba *restrict in, struct rgba *restrict out) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        out[i].r = (uint8_t)((in[i].r * 240 + 3968) >> 8);
        out[i].g = (uint8_t)((in[i].g * 225 + 2688) >> 8);
        out[i].b = (uint8_t)((in[i].b * 190 + 1664) >> 8);
        out[i].a = (uint8_t)((in[i].a * 230 + 128) >> 8);
    }
}

/* Radio: correct a receiver's offset and imbalance of gain, in place. */
void balance_iq(int n, struct iq *restrict samples, double gain_re, double gain_im,
                double offset_re, double offset_im) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        samples[i].re = samples[i].re * gain_re - offset_re;
        samples[i].im = samples[i].im * gain_im - offset_im;
    }
}
