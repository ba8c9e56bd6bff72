/* The shadows of a terrain under a low sun: how far west the first ridge that hides it lies.
 * Kind: a search along contiguous memory, with an exit that differs by lane and little arithmetic.
 */

void kernel(int width, int height, int reach, float rise, const float *restrict ground,
            int *restrict ridge) {
    for (int y = 0; y < height; y++) {
        const float *row = ground + y * (reach + width) + reach;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float ray = row[x];
            int found = 0;
            for (int k = 1; k <= reach; k++) {
                ray += rise;
                if (row[x - k] > ray) {
                    found = k;
                    break;
                }
            }
            ridge[y * width + x] = found;
        }
    }
}
