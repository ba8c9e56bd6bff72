// ISPC twin of layernorm.c. Lanes run along a row, so nothing is gathered. Several rows go at once,
// which hides the latency of the sums and shares the loads of gain and bias; the last block of rows
// overlaps the one before.
#define ROWS 4

export void kernel(uniform int rows, uniform int columns, const uniform float input[],
                   const uniform float gain[], const uniform float bias[], uniform float output[]) {
  uniform float share = 1.0f / columns;
  for (uniform int block = 0; block < rows; block += ROWS) {
    uniform int first = min(block, rows - ROWS);
    const uniform float *uniform from[ROWS];
    uniform float *uniform to[ROWS];
    float sum[ROWS], mean[ROWS], scale[ROWS];
#pragma unroll
    for (uniform int r = 0; r < ROWS; r++) {
      from[r] = input + (first + r) * columns;
      to[r] = output + (first + r) * columns;
      sum[r] = 0.0f;
    }
    foreach (c = 0 ... columns) {
#pragma unroll
      for (uniform int r = 0; r < ROWS; r++)
        sum[r] += from[r][c];
    }
#pragma unroll
    for (uniform int r = 0; r < ROWS; r++) {
      mean[r] = reduce_add(sum[r]) * share;
      sum[r] = 0.0f;
    }
    foreach (c = 0 ... columns) {
#pragma unroll
      for (uniform int r = 0; r < ROWS; r++)
        sum[r] += (from[r][c] - mean[r]) * (from[r][c] - mean[r]);
    }
#pragma unroll
    for (uniform int r = 0; r < ROWS; r++)
      scale[r] = rsqrt(reduce_add(sum[r]) * share + 1e-5f);
    foreach (c = 0 ... columns) {
      float g = gain[c], b = bias[c];
#pragma unroll
      for (uniform int r = 0; r < ROWS; r++)
        to[r][c] = (from[r][c] - mean[r]) * scale[r] * g + b;
    }
  }
}
