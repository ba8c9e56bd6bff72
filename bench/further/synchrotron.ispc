// ISPC twin of synchrotron.c. Lost particles fly on unmasked, and an int mask stops their count.
// A chain of uniform ifs is faster than a switch.
enum Kind { DRIFT, QUADRUPOLE, SEXTUPOLE, COLLIMATOR };

struct Element {
  int kind;
  double size;
};

struct Particle {
  double x, px, y, py, delta;
};

export void kernel(uniform int n, uniform int elements, uniform int turns,
                   const uniform Element ring[], const uniform Particle beam[],
                   uniform int survived[]) {
  foreach (i = 0 ... n) {
    double x = beam[i].x, px = beam[i].px, y = beam[i].y, py = beam[i].py;
    double stretch = 1.0d / (1.0d + beam[i].delta);
    int count = 0, alive = -1;
    for (uniform int turn = 0; turn < turns && any(alive < 0); turn++) {
      for (uniform int e = 0; e < elements; e++) {
        uniform double size = ring[e].size;
        uniform int kind = ring[e].kind;
        if (kind == DRIFT) {
          x += size * stretch * px;
          y += size * stretch * py;
        } else if (kind == QUADRUPOLE) {
          px -= size * x;
          py += size * y;
        } else if (kind == SEXTUPOLE) {
          px -= 0.5d * size * (x * x - y * y);
          py += size * x * y;
        } else if (kind == COLLIMATOR) {
          alive &= ~sign_extend(x * x + y * y > size * size);
        }
      }
      count -= alive;
    }
    survived[i] = count;
  }
}
