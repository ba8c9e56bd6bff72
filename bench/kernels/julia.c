/* Escape-time picture of a Julia set.
 * Kind: divergent inner loop; neighbouring lanes mostly agree. */

static inline int escape_time(float re, float im, float c_re, float c_im, int limit) {
    int steps = 0;
    while (steps < limit && re * re + im * im <= 4.0f) {
        float next = re * re - im * im + c_re;
        im = 2.0f * re * im + c_im;
        re = next;
        steps++;
    }
    return steps;
}

void kernel(int width, int height, int limit, float c_re, float c_im, float *restrict image) {
    float step = 3.0f / width, brightness = 1.0f / limit;
    for (int y = 0; y < height; y++) {
        float im = (y - 0.5f * height) * step;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float re = (x - 0.5f * width) * step;
            image[y * width + x] = brightness * escape_time(re, im, c_re, c_im, limit);
        }
    }
}
