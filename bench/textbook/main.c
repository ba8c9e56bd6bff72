/* Nests that gain from the choice of a loop to vectorize, with little or no change of order. */
#include "driver.h"
#include "nests.h"

static void matrices(void) {
    squares(DOUBLES);
    weigh_diagonal(a);
    weigh_diagonal(b);
    weigh_diagonal(c);
    scratch = allocate((size_t)area, sizeof(double));
}

NEST(matrix_product, 60, 600, matrices(), n, a, b, c)
NEST(product_in_place, 60, 600, matrices(), n, a, b, c)
NEST(product_by_rows, 60, 600, matrices(), n, a, b, c)
NEST(gram, 60, 600, matrices(), n, a, c)
NEST(triangular_product, 60, 600, matrices(), n, a, c)
NEST(matrix_vector, 150, 1500, matrices(), n, a, b, c)
NEST(transposed_vector, 150, 1500, matrices(), n, a, b, c)
NEST(forward_substitution, 60, 600, matrices(), n, a, c)
NEST(back_substitution, 60, 600, matrices(), n, a, c)
NEST(doolittle, 70, 700, matrices(), n, c)
NEST(cholesky, 90, 900, matrices(), n, c)
NEST(gram_schmidt, 50, 500, matrices(), n, c)
NEST(covariance, 60, 600, matrices(), n, a, scratch, c)
NEST(standardize, 150, 1500, matrices(), n, a, c)
NEST(column_prefix, 150, 1500, matrices(), n, a, c)
NEST(column_tridiagonal, 110, 1100, matrices(), n, a, scratch, c)
NEST(row_smoothing, 150, 1500, matrices(), n, a, c)
NEST(fir, 110, 1100, matrices(), area, 31, a, b, c)
NEST(convolution, 110, 1100, matrices(), n, 5, a, b, c)
NEST(jacobi, 150, 1500, matrices(), n, a, c)
NEST(gauss_seidel, 150, 1500, matrices(), n, c)
NEST(floyd_warshall, 50, 500, matrices(), n, c)
NEST(viterbi, 70, 700, matrices(), n, n < 60 ? n : 60, a, b, c)
NEST(knapsack, 150, 1500, matrices(), n, a, c)

int main(int argc, char **argv) {
    return run_nest(argc, argv);
}
