// ISPC twin of reversi.c. Directions are unrolled, so shifts and masks are constants, and a
// finished walk goes on with no bits set. Boards are split by shuffles. The last gang overlaps the
// one before, so there must be a gang's worth of boards.
struct Board {
  uint64 own, other;
};

static inline uint64 step(uint64 disc, uniform int direction) {
  const uniform uint64 not_left = 0xfefefefefefefefeull, not_right = 0x7f7f7f7f7f7f7f7full;
  uniform int line = direction >> 1;
  uniform int distance = line == 0 ? 1 : 6 + line;
  if (direction & 1)
    return disc >> distance & (line == 2 ? ~0ull : line == 1 ? not_left : not_right);
  return disc << distance & (line == 2 ? ~0ull : line == 1 ? not_right : not_left);
}

export void kernel(uniform uint64 n, const uniform Board boards[], const uniform uint8 square[],
                   uniform uint64 turned[]) {
  for (uniform int start = 0; start < (uniform int)n; start += programCount) {
    uniform int first = min(start, (uniform int)n - programCount);
    int i = first + programIndex;
    const uniform int64 *uniform words = (const uniform int64 *uniform)(boards + first);
    int64 low = words[programIndex], high = words[programCount + programIndex];
    uint64 own = shuffle(low, high, 2 * programIndex),
           other = shuffle(low, high, 2 * programIndex + 1);
    uint64 move = (uint64)1 << (uint64)square[i] & ~(own | other), flips = 0;
#pragma unroll
    for (uniform int direction = 0; direction < 8; direction++) {
      uint64 run = step(move, direction) & other;
      for (uint64 at = run; any(at != 0); run |= at)
        at = step(at, direction) & other;
      flips |= select((step(run, direction) & own) != 0, (int64)run, (int64)0);
    }
    turned[i] = flips;
  }
}
