// ISPC twin of fractions.c. AVX2 neither counts trailing zeros nor divides integers, so the count
// is read from a float's exponent and the exact divisions are done in double. Min and max do the
// swap, and a finished lane runs on unblended, with its divisor in a or b and zero in the other.
static inline int trailing_zeros(int x) {
  return (int)(intbits((float)(x & -x)) >> 23) - 127;
}

export void kernel(uniform int n, const uniform int numerator[], const uniform int denominator[],
                   uniform int reduced[]) {
  foreach (i = 0 ... n) {
    int top = numerator[i], bottom = denominator[i];
    int twos = trailing_zeros(top | bottom);
    int a = top >> trailing_zeros(top), b = bottom >> trailing_zeros(bottom);
    int gap;
    do {
      int zeros = trailing_zeros(a - b) & 31;
      int smaller = min(a, b);
      gap = max(a, b) - smaller;
      a = smaller;
      b = gap >> zeros;
    } while (any(min(a, gap) > 0));
    double common = (a | b) << twos;
    reduced[i] = (int)((double)top / common);
    reduced[n + i] = (int)((double)bottom / common);
  }
}
