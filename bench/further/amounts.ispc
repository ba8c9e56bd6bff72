// ISPC twin of amounts.c. Fields are read with vector loads and transposed. The state is 16-bit
// masks, and the 64-bit value is touched once in four characters. The last gang overlaps the one
// before, so there must be a gang's worth of fields.
#define FIELD 16
typedef int16 State;

static inline State mask(bool condition) { return select(condition, (State)-1, (State)0); }

export void kernel(uniform uint64 n, const uniform int8 column[], uniform int64 cents[]) {
  for (uniform int start = 0; start < (uniform int)n; start += programCount) {
    uniform int first = min(start, (uniform int)n - programCount);
    int words[4];
    aos_to_soa4((uniform int *uniform)(column + first * FIELD), &words[0], &words[1], &words[2],
                &words[3]);
    uint64 value = 0;
    State open = -1, bad = 0, negative = 0, any_digit = 0, fraction = 0, decimals = 0;
    for (uniform int w = 0; w < 4 && any(open < (State)0); w++) {
      int16 part = 0, scale = 1;
#pragma unroll
      for (uniform int k = 0; k < 4; k++) {
        State c = (State)(words[w] >> 8 * k & 255);
        open &= ~mask(c == (State)0);
        State digit = open & mask(c > (State)47) & mask(c < (State)58);
        State minus = open & mask(c == (State)45), point = open & mask(c == (State)46);
        State skipped = mask(c == (State)32) | mask(c == (State)44);
        bad |= open & ~(digit | minus | point | skipped) | minus & (negative | any_digit) |
               point & fraction;
        negative |= minus;
        fraction |= point;
        any_digit |= digit;
        decimals -= digit & fraction;
        int16 factor = (int16)(digit & (State)9) + (int16)1;
        part = part * factor + (int16)(digit & (c - (State)48));
        scale *= factor;
      }
      value = value * (uint64)(uint16)scale + (uint64)(uint16)part;
    }
    int places = decimals;
    value *= (uint64)(uint32)select(places == 2, 1, select(places == 1, 10, 100));
    int64 sign = negative;
    bad |= ~any_digit | mask(decimals > (State)2);
    cents[first + programIndex] =
        select(bad < (State)0, (int64)1 << 63, ((int64)value ^ sign) - sign);
  }
}
