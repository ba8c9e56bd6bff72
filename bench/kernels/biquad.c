/* Two cascaded IIR biquads on every channel of an interleaved recording.
 * Kind: uniform recurrence of fixed length, with loads and stores inside it. */

#define FRAMES 256

struct biquad {
    float b0, b1, b2, a1, a2;
};

struct delay {
    float z1, z2;
};

/* Transposed direct form II. */
static inline float filter(const struct biquad *f, struct delay *d, float x) {
    float y = f->b0 * x + d->z1;
    d->z1 = f->b1 * x + d->z2 - f->a1 * y;
    d->z2 = f->b2 * x - f->a2 * y;
    return y;
}

void kernel(int channels, const struct biquad *restrict stages, const float *restrict gain,
            const float *restrict input, float *restrict output) {
#pragma omp simd
    for (int c = 0; c < channels; c++) {
        struct delay first = {0.0f, 0.0f}, second = {0.0f, 0.0f};
        for (int t = 0; t < FRAMES; t++) {
            float x = gain[c] * input[t * channels + c];
            x = filter(&stages[0], &first, x);
            output[t * channels + c] = filter(&stages[1], &second, x);
        }
    }
}
