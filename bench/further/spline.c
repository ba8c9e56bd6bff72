/* Points along a tool path, which is a B-spline with uneven knots, by de Boor's algorithm.
 * Kind: double precision; a binary search, then a triangular nest over a private array of structs.
 */

#define MAX_DEGREE 7

struct point {
    double x, y;
};

/* There are count + degree + 1 knots. */
void kernel(int n, int count, int degree, const double *restrict knot,
            const struct point *restrict control, const double *restrict parameter,
            struct point *restrict path) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double t = parameter[i];
        int span = degree, end = count;
        while (end - span > 1) {
            int middle = (span + end) / 2;
            if (t < knot[middle])
                end = middle;
            else
                span = middle;
        }
        struct point p[MAX_DEGREE + 1];
        for (int j = 0; j <= degree; j++)
            p[j] = control[span - degree + j];
        for (int r = 1; r <= degree; r++) {
            for (int j = degree; j >= r; j--) {
                double left = knot[span - degree + j], right = knot[span + 1 + j - r];
                double share = (t - left) / (right - left);
                p[j].x = p[j - 1].x + share * (p[j].x - p[j - 1].x);
                p[j].y = p[j - 1].y + share * (p[j].y - p[j - 1].y);
            }
        }
        path[i] = p[degree];
    }
}
