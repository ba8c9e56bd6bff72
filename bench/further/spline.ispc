// ISPC twin of spline.c. Neighbouring lanes mostly share a span, so the search is uniform while
// they agree, and each distinct span is worked out from uniform loads. The last gang overlaps the
// one before, so there must be a gang's worth of points.
#define MAX_DEGREE 7

struct Point {
  double x, y;
};

static inline Point de_boor(uniform int degree, const uniform double knot[],
                            const uniform Point control[], uniform int span, double t) {
  double x[MAX_DEGREE + 1], y[MAX_DEGREE + 1];
  for (uniform int j = 0; j <= degree; j++) {
    x[j] = control[span - degree + j].x;
    y[j] = control[span - degree + j].y;
  }
  for (uniform int r = 1; r <= degree; r++) {
    for (uniform int j = degree; j >= r; j--) {
      double left = knot[span - degree + j], right = knot[span + 1 + j - r];
      double share = (t - left) / (right - left);
      x[j] = x[j - 1] + share * (x[j] - x[j - 1]);
      y[j] = y[j - 1] + share * (y[j] - y[j - 1]);
    }
  }
  Point p = {x[degree], y[degree]};
  return p;
}

export void kernel(uniform int n, uniform int count, uniform int degree,
                   const uniform double knot[], const uniform Point control[],
                   const uniform double parameter[], uniform Point path[]) {
  for (uniform int start = 0; start < n; start += programCount) {
    uniform int first = min(start, n - programCount);
    double t = parameter[first + programIndex];
    uniform int low = degree, high = count;
    while (high - low > 1) {
      uniform int middle = (low + high) >> 1;
      if (all(t < knot[middle]))
        high = middle;
      else if (!any(t < knot[middle]))
        low = middle;
      else
        break;
    }
    Point p;
    if (high - low <= 1) {
      p = de_boor(degree, knot, control, low, t);
    } else {
      int span = low, end = high;
      while (any(end - span > 1)) {
        int middle = (span + end) >> 1;
        bool before = t < knot[middle];
        end = select(before, middle, end);
        span = select(before, span, middle);
      }
      foreach_unique (shared in span) {
        Point on_span;
        unmasked { on_span = de_boor(degree, knot, control, shared, t); }
        p = on_span;
      }
    }
    uniform double *uniform to = (uniform double *uniform)(path + first);
    int order = (programIndex >> 1) + (programIndex & 1) * programCount;
    to[programIndex] = shuffle(p.x, p.y, order);
    to[programCount + programIndex] = shuffle(p.x, p.y, order + programCount / 2);
  }
}
