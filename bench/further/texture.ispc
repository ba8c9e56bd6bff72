// ISPC twin of texture.c. One vector load of words brings a row of every lane's block, so nothing
// is gathered. The search is unrolled and unmasked, in 16-bit lanes, and only the finished block is
// 64 bits wide.
typedef int16 Level;

static inline Level distance(Level a, Level b) { return abs(a - b); }

static inline Level nearest(Level texel, const Level level[8]) {
  Level best = 0, best_error = distance(texel, level[0]);
#pragma unroll
  for (uniform int k = 1; k < 8; k++) {
    Level error = distance(texel, level[k]);
    best = select(error < best_error, (Level)k, best);
    best_error = min(best_error, error);
  }
  return best;
}

export void kernel(uniform int blocks_wide, uniform int blocks_high, const uniform uint8 image[],
                   uniform uint64 blocks[]) {
  const uniform uint32 *uniform words = (const uniform uint32 *uniform)image;
  for (uniform int by = 0; by < blocks_high; by++) {
    foreach (bx = 0 ... blocks_wide) {
      uint32 row[4];
      for (uniform int y = 0; y < 4; y++) {
        uint32 word = words[(4 * by + y) * blocks_wide + bx];
        unmasked { row[y] = word; }
      }
      uint64 block;
      unmasked {
        Level texel[16], low = 255, high = 0;
#pragma unroll
        for (uniform int t = 0; t < 16; t++) {
          texel[t] = (Level)(row[t >> 2] >> 8 * (t & 3) & 255);
          low = min(low, texel[t]);
          high = max(high, texel[t]);
        }
        Level level[8];
        level[0] = high;
        level[1] = low;
#pragma unroll
        for (uniform int k = 1; k < 7; k++) {
          uint16 sum = (uint16)(7 - k) * (uint16)high + (uint16)k * (uint16)low + (uint16)3;
          level[k + 1] = (Level)(sum / (uint16)7);
        }
        uint16 codes[4];
        for (uniform int y = 0; y < 4; y++) {
          codes[y] = 0;
#pragma unroll
          for (uniform int x = 0; x < 4; x++)
            codes[y] |= (uint16)nearest(texel[4 * y + x], level) << (uniform uint16)(3 * x);
        }
        uint32 lower = (uint32)high | (uint32)low << 8 | (uint32)codes[0] << 16 |
                       (uint32)codes[1] << 28;
        uint32 upper = (uint32)codes[1] >> 4 | (uint32)codes[2] << 8 | (uint32)codes[3] << 20;
        block = (uint64)upper << 32 | lower;
      }
      blocks[by * blocks_wide + bx] = block;
    }
  }
}
