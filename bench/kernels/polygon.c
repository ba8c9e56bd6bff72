/* Which points of a map lie inside a border, by counting crossings.
 * Kind: a branch on the inner counter that all lanes agree on, and one that they do not. */

void kernel(int n, int corners, const float *restrict corner_x, const float *restrict corner_y,
            const float *restrict x, const float *restrict y, int *restrict inside) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int crossings = 0;
        for (int k = 0, previous = corners - 1; k < corners; previous = k++) {
            float x0 = corner_x[previous], y0 = corner_y[previous];
            float x1 = corner_x[k], y1 = corner_y[k];
            if (y0 == y1)
                continue;
            if ((y0 > y[i]) != (y1 > y[i])) {
                float slope = (x1 - x0) / (y1 - y0);
                if (x[i] < x0 + slope * (y[i] - y0))
                    crossings++;
            }
        }
        inside[i] = crossings & 1;
    }
}
