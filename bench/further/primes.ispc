// ISPC twin of primes.c. Loops are uniform, with integer masks. Remainders are taken in doubles,
// which hold them exactly, since there is no vector integer division.
static inline uint32 multiply(uint32 a, uint32 b, uint32 n, uint32 inverse) {
  uint64 product = (uint64)a * (uint64)b;
  uint64 excess = (((product & 0xffffffffull) * (uint64)inverse) & 0xffffffffull) * (uint64)n;
  uint32 gap = (uint32)((product - excess) >> 32);
  return min(gap, gap + n);
}

static inline uint32 modulo(double a, uint32 n) {
  double divisor = (int)n;
  return (int)(a - floor(a / divisor) * divisor);
}

export void kernel(uniform int count, const uniform uint32 candidate[], uniform uint8 prime[]) {
  static const uniform int witnesses[3] = {2, 7, 61};
  foreach (i = 0 ... count) {
    uint32 n = candidate[i];
    uint32 inverse = n;
    for (uniform int k = 0; k < 4; k++)
      inverse *= 2 - n * inverse;
    uint32 one = modulo(4294967296.0d, n), odd = n - 1;
    int twos = 0, passed = -1;
    while (any((odd & 1) == 0)) {
      uint32 even = ~odd & 1;
      odd >>= even;
      twos += even;
    }
    for (uniform int w = 0; w < 3 && any(passed < 0); w++) {
      uint32 base = modulo((double)(int)one * witnesses[w], n), x = one;
      for (uint32 e = odd; any(e != 0); e >>= 1) {
        x = select((int)(e << 31) < 0, (int)multiply(x, base, n, inverse), (int)x);
        base = multiply(base, base, n, inverse);
      }
      int good = sign_extend(x == one) | sign_extend(x == n - one);
      for (uniform int k = 1; any((passed & ~good & (k - twos)) < 0); k++) {
        x = multiply(x, x, n, inverse);
        good |= sign_extend(x == n - one) & (k - twos) >> 31;
      }
      passed &= good;
    }
    prime[i] = (uint8)(passed & 1);
  }
}
