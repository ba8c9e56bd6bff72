// ISPC twin of acidity.c. Finished lanes go on bisecting unmasked, and only the answer is blended.
struct Acid {
  int protons;
  double constant[3];
};

export void kernel(uniform int n, uniform int count, const uniform Acid acids[],
                   const uniform double total[], const uniform double alkalinity[],
                   uniform double ph[]) {
  foreach (i = 0 ... n) {
    double low = 1d-13, high = 1d-1, h, target = alkalinity[i];
    double found = 0.0d;
    int open = -1;
    do {
      h = sqrt(low * high);
      double anions = 1d-14 / h;
      for (uniform int a = 0; a < count; a++) {
        double form = 1.0d, forms = 1.0d, charge = 0.0d;
        for (uniform int k = 0; k < acids[a].protons; k++) {
          form *= acids[a].constant[k] / h;
          forms += form;
          charge += (k + 1) * form;
        }
        anions += total[a * n + i] * charge / forms;
      }
      double excess = anions - h - target;
      low = select(excess > 0.0d, h, low);
      high = select(excess > 0.0d, high, h);
      found = select(open < 0, h, found);
      open &= sign_extend(abs(excess) >= 1d-9) & sign_extend(high > 1.000001d * low);
    } while (any(open < 0));
    ph[i] = -log(found) / 2.302585092994046d;
  }
}
