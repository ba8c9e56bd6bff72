// ISPC twin of sparse.c. On rows this short, gathers cost more than they save, whether the lanes
// take a row each or share one. The fastest twin is scalar, and a compiler does well to match it.
export void kernel(uniform int rows, const uniform int row_start[], const uniform int column[],
                   const uniform float value[], const uniform float x[], uniform float y[]) {
  for (uniform int row = 0; row < rows; row++) {
    uniform float sum = 0.0f;
    for (uniform int k = row_start[row]; k < row_start[row + 1]; k++)
      sum += value[k] * x[column[k]];
    y[row] = sum;
  }
}
