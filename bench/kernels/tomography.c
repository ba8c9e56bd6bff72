/* A slice of a CT scan, by projecting each filtered view back across the picture.
 * Kind: a uniform inner loop that interpolates in a different table each trip; pairs of gathers. */

void kernel(int side, int views, int bins, const float *restrict cosine, const float *restrict sine,
            const float *restrict sinogram, float *restrict slice) {
    for (int y = 0; y < side; y++) {
#pragma omp simd
        for (int x = 0; x < side; x++) {
            float u = x - 0.5f * side, v = y - 0.5f * side, sum = 0.0f;
            for (int view = 0; view < views; view++) {
                const float *row = sinogram + view * bins;
                float at = u * cosine[view] + v * sine[view] + 0.5f * bins;
                int bin = (int)at;
                sum += row[bin] + (at - bin) * (row[bin + 1] - row[bin]);
            }
            slice[y * side + x] = sum / views;
        }
    }
}
