// ISPC twin of sudoku.c. A finished lane holds zero and runs on unmasked. The innermost loop is a
// population count, which C compilers see too, done here with bit tricks.
static inline int bits_in(int x) {
  x -= (x >> 1) & 0x5555;
  x = (x & 0x3333) + ((x >> 2) & 0x3333);
  x = (x + (x >> 4)) & 0x0f0f;
  return (x + (x >> 8)) & 0x1f;
}

export void kernel(uniform int n, const uniform int first[], const uniform int second[],
                   const uniform int third[], uniform int ways[]) {
  foreach (i = 0 ... n) {
    int count = 0, a = first[i], own_second = second[i], own_third = third[i];
    for (; any(a != 0); a &= a - 1) {
      int one = a & -a;
      int b = own_second & ~one & sign_extend(a != 0);
      for (; any(b != 0); b &= b - 1)
        count += bits_in(own_third & ~(one | (b & -b))) & sign_extend(b != 0);
    }
    ways[i] = count;
  }
}
