// ISPC twin of stereo.c. Differences are taken in bytes and summed in 16 bits, and a row's last
// gang overlaps the one before, since masked byte loads are slow.
export void kernel(uniform int width, uniform int height, uniform int stride, uniform int shifts,
                   uniform int window, const uniform uint8 left[], const uniform uint8 right[],
                   uniform uint8 disparity[]) {
  for (uniform int y = 0; y < height; y++) {
    for (uniform int start = 0; start < width; start += programCount) {
      uniform int x = min(start, width - programCount);
      uint16 least = 0xffff, best = 0;
      for (uniform int shift = 0; shift < shifts; shift++) {
        uint16 cost = 0;
        for (uniform int dy = 0; dy < window; dy++) {
          const uniform uint8 *uniform l = left + (y + dy) * stride + x + shift;
          const uniform uint8 *uniform r = right + (y + dy) * stride + x;
          for (uniform int dx = 0; dx < window; dx++, l++, r++) {
            uint8 a = l[programIndex], b = r[programIndex];
            cost += (uint16)(uint8)(max(a, b) - min(a, b));
          }
        }
        best = select(cost < least, (int16)shift, (int16)best);
        least = min(cost, least);
      }
      disparity[y * width + x + programIndex] = (uint8)best;
    }
  }
}
