/* Nests that gain from a change in the order of their iterations. */
#include "../driver.h"
#include "nests.h"

static Matrix matrices[3];
static double **rows[3];

static void solvable(void) {
    data(DOUBLES, 0, 0, area);
    weigh_diagonal(c);
}

static void in_structs(void) {
    squares(DOUBLES);
    matrices[0] = (Matrix){n, n, a};
    matrices[1] = (Matrix){n, n, b};
    matrices[2] = (Matrix){n, n, c};
}

static void in_rows(void) {
    in_structs();
    for (int k = 0; k < 3; k++)
        rows[k] = (double **)row_pointers(matrices[k].data, n * sizeof(double), n);
}

static void in_containers(void) {
    squares(DOUBLES);
    fill_containers(n, a, b);
}

static void quantized(void) {
    inputs(BYTES, area, area);
    output(INTS, area);
}

static int channels(void) {
    return n / 4 + 1;
}

static void feature_maps(void) {
    data(FLOATS, channels() * (n + 2) * (n + 2), channels() * channels() * 9, channels() * area);
}

static void strings(void) {
    inputs(LETTERS, n, n);
    output(INTS, (n + 1) * (n + 1));
}

NEST(scaled_product, 60, 1100, squares(DOUBLES), n, n, n, 1.5, a, n, b, n, 0.5, c, n)
NEST(outer_products, 80, 1400, squares(FLOATS), n, n, a, c)
NEST(two_legs, 80, 800, squares(INTS), n, a, b, c)
NEST(quantized_layer, 100, 900, quantized(), n, n, n, a, b, c)
NEST(rank_update, 60, 900, squares(DOUBLES), n, a, c)
NEST(struct_product, 60, 700, in_structs(), &matrices[0], &matrices[1], &matrices[2])
NEST(pointer_product, 60, 700, in_rows(), n, rows[0], rows[1], rows[2])
NEST(convolution_layer, 28, 150, feature_maps(), channels(), n, a, b, c)
NEST(parallel_product, 80, 700, squares(FLOATS), n, a, b, c)
NEST(vector_product, 60, 700, in_containers(), c)
NEST(grid_product, 60, 700, in_containers(), c)
NEST(fortran_matmul, 60, 1100, squares(DOUBLES), n, a, b, c)
NEST(fortran_shapes, 60, 1000, squares(DOUBLES), n, a, b, c)

NEST(eliminate, 90, 1500, solvable(), n, c, n)
NEST(lower_cholesky, 90, 1300, solvable(), n, c)
NEST(shortest_paths, 80, 800, data(INTS, 0, 0, area), n, c)

NEST(box_blur, 120, 3500, data(FLOATS, area, 0, area), n, n, a, c)
NEST(fit_gradient, 150, 3500, data(DOUBLES, area, n, 2 * n), n, a, b, c, (double *)c + n)
NEST(momentum_step, 120, 3500, data(FLOATS, area, 0, 2 * area), (long)area, 0.01f, a, c, part(1))
NEST(heat_steps, 100, 2500, data(DOUBLES, 0, 0, 2 * area), n, 20, c, part(1))
NEST(field_steps, 100, 2800, data(FLOATS, 0, 0, 3 * area), n, n, 20, c, part(1), part(2))
NEST(fortran_statements, 70, 2000, data(DOUBLES, area, area, 3 * area), n, a, b, c, part(1),
     part(2))
NEST(fortran_concurrent, 100, 2800, data(DOUBLES, area, 0, area), n, a, c)

NEST(catchment, 100, 2800, data(FLOATS, area, area, 2 * area), area, a, b, c, part(1))
NEST(upwind_flux, 90, 2400, data(DOUBLES, area, 0, 2 * area), n, a, c, part(1))
NEST(attenuate, 100, 2800, data(DOUBLES, area, 0, area + n), n, n, a, c, part(1))
NEST(edit_distance, 150, 5000, strings(), n, n, a, b, c)
NEST(over_relax, 100, 2500, data(DOUBLES, area, 0, area), n, 4, 1.5, a, c)

NEST(transpose, 120, 4000, data(FLOATS, area, 0, area), n, n, a, c)
NEST(symmetric_vector, 150, 4500, data(DOUBLES, area, n, n), n, a, b, c)

int main(int argc, char **argv) {
    return run_nest(argc, argv);
}
