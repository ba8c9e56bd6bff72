// ISPC twin of names.c. Names are loaded whole and transposed, in place of gathers, and four
// letters are put in lower case at once. The hash runs on unmasked past a name's end; its last word
// is kept aside and finished after the loop. The last few names go one by one, so that nothing is
// read past the text.
#define LANES 32
#define GANGS (LANES / TARGET_WIDTH)

static inline uint32 lower_case(uint32 w) {
  uint32 low = w & 0x7f7f7f7f;
  return w | ((low + 0x3f3f3f3f) & ~((low + 0x25252525) | w) & 0x80808080u) >> 2;
}

// The 32 bytes from each lane's offset.
static inline void load_words(const uniform uint8 text[], const uniform int offset[],
                              uint32 words[]) {
#if TARGET_WIDTH == 8
  int a[8], b[8];
#pragma unroll
  for (uniform int r = 0; r < 8; r++) {
    const uniform int *uniform name = (const uniform int *uniform)(text + offset[r]);
    a[r] = name[programIndex];
  }
  const int singles = {0, 8, 1, 9, 4, 12, 5, 13}, pairs = {0, 1, 8, 9, 4, 5, 12, 13};
  const int halves = {0, 1, 2, 3, 8, 9, 10, 11};
#pragma unroll
  for (uniform int r = 0; r < 8; r++)
    b[r] = shuffle(a[r & 6], a[r | 1], singles + 2 * (r & 1));
#pragma unroll
  for (uniform int r = 0; r < 8; r++)
    a[r] = shuffle(b[(r & 4) + (r >> 1 & 1)], b[(r & 4) + (r >> 1 & 1) + 2], pairs + 2 * (r & 1));
#pragma unroll
  for (uniform int r = 0; r < 8; r++)
    words[r] = shuffle(a[r & 3], a[r | 4], halves + (r & 4));
#else
  for (uniform int j = 0; j < 8; j++)
    words[j] = *((const uniform uint32 *)(text + 4 * j + offset[programIndex]));
#endif
}

export void kernel(uniform int n, const uniform int offset[], const uniform uint8 text[],
                   uniform uint32 hash[]) {
  uniform int first = 0;
  for (; first + LANES <= n; first += LANES) {
    int at[GANGS], left[GANGS], most = 0;
    uint32 h[GANGS], kept[GANGS], last[GANGS];
#pragma unroll
    for (uniform int g = 0; g < GANGS; g++) {
      at[g] = offset[first + g * programCount + programIndex];
      left[g] = offset[first + g * programCount + 1 + programIndex] - at[g] - 1;
      last[g] = 0;
      most = max(most, left[g]);
      h[g] = kept[g] = 2166136261u;
    }
    uniform int longest = reduce_max(most) + 1;
    if (offset[first + LANES] + longest + 64 > offset[n])
      break;
    for (uniform int k = 0; k < longest; k += 32) {
      uint32 words[GANGS][8];
#pragma unroll
      for (uniform int g = 0; g < GANGS; g++)
        load_words(text + k, offset + first + g * programCount, words[g]);
      for (uniform int j = 0; j < min(8, (longest - k + 3) >> 2); j++) {
#pragma unroll
        for (uniform int g = 0; g < GANGS; g++) {
          uint32 w = lower_case(words[g][j]);
          kept[g] = select(left[g] < 0, (int)kept[g], (int)h[g]);
          last[g] = select(left[g] < 0, (int)last[g], (int)w);
#pragma unroll
          for (uniform int b = 0; b < 4; b++) {
            h[g] = (h[g] ^ (w >> 8 * b & 255)) * 16777619u;
          }
          left[g] -= 4;
        }
      }
    }
#pragma unroll
    for (uniform int g = 0; g < GANGS; g++) {
      int size = offset[first + g * programCount + 1 + programIndex] - at[g];
      int rest = select(size > 0, (size - 1) & 3, -1);
#pragma unroll
      for (uniform int b = 0; b < 4; b++)
        kept[g] =
            select(rest < b, (int)kept[g], (int)((kept[g] ^ (last[g] >> 8 * b & 255)) * 16777619u));
      hash[first + g * programCount + programIndex] = kept[g];
    }
  }
  for (; first < n; first++) {
    uniform uint32 h = 2166136261u;
    for (uniform int at = offset[first]; at < offset[first + 1]; at++) {
      uniform uint32 c = text[at];
      h = (h ^ (c - 65 < 26 ? c + 32 : c)) * 16777619u;
    }
    hash[first] = h;
  }
}
