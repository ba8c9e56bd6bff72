// ISPC twin of median.c. A network of 16-bit minima and maxima replaces the insertion sort, and a
// gang walks down its columns, so each row of three is sorted once. Beyond a border stand values
// that leave the median where it is. Only the two outer columns are gathered.
#define LOW 0
#define HIGH 0xffff

struct Sorted {
  uint16 low, middle, high;
};

static inline uint16 middle_of(uint16 a, uint16 b, uint16 c) {
  return max(min(a, b), min(max(a, b), c));
}

static inline Sorted sort(uint16 a, uint16 b, uint16 c) {
  Sorted s = {min(min(a, b), c), middle_of(a, b, c), max(max(a, b), c)};
  return s;
}

static inline Sorted sort_row(const uniform uint16 *uniform p) {
  return sort((p - 1)[programIndex], p[programIndex], (p + 1)[programIndex]);
}

static inline uint16 median(Sorted a, Sorted b, Sorted c) {
  return middle_of(max(max(a.low, b.low), c.low), middle_of(a.middle, b.middle, c.middle),
                   min(min(a.high, b.high), c.high));
}

static inline Sorted sort_pair(const uniform uint16 pair[], uniform int width, uniform int height,
                               int y, uniform uint16 padding) {
  int row = clamp(y, 0, height - 1);
  int a = pair[row * width], b = pair[row * width + 1];
  return sort((uint16)select(row == y, a, LOW), (uint16)select(row == y, b, HIGH), padding);
}

export void kernel(uniform int width, uniform int height, const uniform uint16 depth[],
                   uniform uint16 filtered[]) {
  const Sorted outside = {LOW, HIGH, HIGH};
  for (uniform int start = 1; start < width - 1; start += programCount) {
    uniform int x = min(start, width - 1 - programCount);
    const uniform uint16 *uniform from = depth + x;
    uniform uint16 *uniform to = filtered + x;
    Sorted above = outside, here = sort_row(from);
#pragma unroll 2
    for (uniform int y = 1; y < height; y++, to += width) {
      from += width;
      Sorted below = sort_row(from);
      to[programIndex] = median(above, here, below);
      above = here;
      here = below;
    }
    to[programIndex] = median(above, here, outside);
  }
  for (uniform int side = 0; side < 2; side++) {
    const uniform uint16 *uniform pair = depth + side * (width - 2);
    for (uniform int start = 0; start < height; start += programCount) {
      int y = min(start + programIndex, height - 1);
      filtered[y * width + side * (width - 1)] = median(
          sort_pair(pair, width, height, y - 1, HIGH), sort_pair(pair, width, height, y, LOW),
          sort_pair(pair, width, height, y + 1, HIGH));
    }
  }
}
