// ISPC twin of tomography.c. The part of the position that lanes share is worked out in scalars,
// and one 64-bit gather brings both neighbours.
export void kernel(uniform int side, uniform int views, uniform int bins,
                   const uniform float cosine[], const uniform float sine[],
                   const uniform float sinogram[], uniform float slice[]) {
  for (uniform int y = 0; y < side; y++) {
    uniform float v = y - 0.5f * side;
    foreach (x = 0 ... side) {
      float u = x - 0.5f * side, sum = 0.0f;
      for (uniform int view = 0; view < views; view++) {
        const uniform float *uniform row = sinogram + view * bins;
        float at = u * cosine[view] + (v * sine[view] + 0.5f * bins);
        int bin = (int)at;
        int64 pair = *((const uniform int64 *varying)(row + bin));
        float left = floatbits((int)pair), right = floatbits((int)(pair >> 32));
        sum += left + (at - bin) * (right - left);
      }
      slice[y * side + x] = sum / views;
    }
  }
}
