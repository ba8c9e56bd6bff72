/* Nests that were written apart from the stage that reorders nests, with no knowledge of it. */
#include "../driver.h"
#include "nests.h"

static double **rows;

static int volume(void) {
    return area * n;
}

static void solvable(void) {
    data(DOUBLES, 0, 0, area);
    weigh_diagonal(c);
}

static void equations(void) {
    data(DOUBLES, 0, 0, n * (n + 1));
    rows = (double **)row_pointers(c, (n + 1) * sizeof(double), n);
    for (int i = 0; i < n; i++)
        rows[i][i] += n;
}

static void strings(void) {
    inputs(LETTERS, n, n);
    output(INTS, (n + 1) * (n + 1));
    memset(c, 0, result_bytes);
}

static void chain(void) {
    data(DOUBLES, area, 0, area);
    set_transitions(area, a);
}

NEST(attention_scores, 80, 1000, squares(FLOATS), n, n, 0.125f, a, b, c)
NEST(layer_gradients, 80, 1200, data(FLOATS, area, area, area + n), n, n, n, a, b, c, part(1))
NEST(squared_distances, 60, 750, squares(DOUBLES), n, n, n, a, b, c)
NEST(markov_steps, 60, 1100, chain(), n, c)
NEST(change_basis, 20, 140, data(DOUBLES, volume(), area, volume()), n, a, b, c)
NEST(gauss_jordan, 90, 1300, equations(), n, rows)
NEST(reflect, 60, 650, squares(DOUBLES), n, a, c)
NEST(fortran_factor, 90, 1500, solvable(), n, c)
NEST(reachable, 100, 900, data(RARE_BITS, 0, 0, area), n, c)
NEST(local_alignment, 150, 5000, strings(), n, n, a, b, c)
NEST(time_warp, 150, 5000, data(FLOATS, n, n, area), n, n, a, b, c)
NEST(rotate_image, 240, 6000, data(BYTES, area, 0, area), n, n, a, c)
NEST(edge_strength, 100, 2800, data(FLOATS, area, 0, 3 * area), n, a, c, part(1), part(2))
NEST(diffuse_volume, 24, 230, data(FLOATS, 0, 0, 2 * volume()), n, 20, c, part(n))
NEST(fortran_shallow_water, 70, 2000, data(DOUBLES, 0, 0, 3 * area), n, 15, c, part(1), part(2))

int main(int argc, char **argv) {
    return run_nest(argc, argv);
}
