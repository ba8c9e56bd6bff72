// ISPC twin of lookup.c. A finished lane's step changes nothing, so the search runs unmasked,
// for a uniform number of rounds.
export void kernel(uniform int n, uniform int points, const uniform float grid[],
                   const uniform float table[], const uniform float energy[],
                   uniform float section[]) {
  foreach (i = 0 ... n) {
    float e = energy[i];
    int low = 0, high = points - 1;
    for (uniform int span = points - 1; span > 1; span = (span + 1) >> 1) {
      int middle = (low + high) >> 1;
      bool above = grid[middle] > e;
      high = select(above, middle, high);
      low = select(above, low, middle);
    }
    float start = grid[low], first = table[low];
    section[i] = first + (e - start) / (grid[high] - start) * (table[high] - first);
  }
}
