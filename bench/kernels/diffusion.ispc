// ISPC twin of diffusion.c. The upward sweep carries its value in a register.
#define MAX_LEVELS 64

export void kernel(uniform int columns, uniform int levels, const uniform double mixing[],
                   const uniform double before[], uniform double after[]) {
  foreach (c = 0 ... columns) {
    double upper[MAX_LEVELS];
    double below = 0.0d, factor = 0.0d, value = 0.0d;
    for (uniform int k = 0; k < levels; k++) {
      double above = 0.0d;
      if (k != levels - 1)
        above = mixing[k * columns + c];
      double pivot = 1.0d / (1.0d + below + above - below * factor);
      factor = above * pivot;
      upper[k] = factor;
      value = (before[k * columns + c] + below * value) * pivot;
      after[k * columns + c] = value;
      below = above;
    }
    for (uniform int k = levels - 2; k >= 0; k--) {
      value = after[k * columns + c] + upper[k] * value;
      after[k * columns + c] = value;
    }
  }
}
