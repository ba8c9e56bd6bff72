/* The nearest colour of a palette for every pixel, as in k-means quantization.
 * Kind: interleaved fields, and the position of a minimum in a uniform inner loop. */

struct colour {
    float r, g, b;
};

void kernel(int n, int colours, const struct colour *restrict palette,
            const struct colour *restrict pixels, int *restrict choice) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float least = 1e30f;
        int best = 0;
        for (int k = 0; k < colours; k++) {
            float r = pixels[i].r - palette[k].r;
            float g = pixels[i].g - palette[k].g;
            float b = pixels[i].b - palette[k].b;
            float distance = r * r + g * g + b * b;
            if (distance < least) {
                least = distance;
                best = k;
            }
        }
        choice[i] = best;
    }
}
