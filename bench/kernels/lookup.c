/* Neutron cross sections, interpolated in a table with uneven energies.
 * Kind: binary search; gathers in a loop whose trip count differs by lane. */

void kernel(int n, int points, const float *restrict grid, const float *restrict table,
            const float *restrict energy, float *restrict section) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float e = energy[i];
        int low = 0, high = points - 1;
        while (high - low > 1) {
            int middle = (low + high) >> 1;
            if (grid[middle] > e)
                high = middle;
            else
                low = middle;
        }
        float share = (e - grid[low]) / (grid[high] - grid[low]);
        section[i] = table[low] + share * (table[high] - table[low]);
    }
}
