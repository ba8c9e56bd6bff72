/* Runs one textbook nest:  PROGRAM SECONDS RESULT_FILE NAME N
 *
 * Each nest reads a and b, and leaves its result in c. All start as random matrices with a heavy
 * diagonal, which keeps the solvers stable. */
#include "../harness.h"
#include "nests.h"

static const char *name;
static int n;
static void *a, *b, *c, *first_c, *scratch;

/* The runner reads this table too: each nest's smaller size, and which way its inner loops walk. */
#define NEST(function, size, walk, ...)                                                            \
    if (strcmp(name, #function) == 0) {                                                            \
        function(__VA_ARGS__);                                                                     \
        return;                                                                                    \
    }

static void call(void) {
    NEST(matrix_product, 60, COLUMNS, n, a, b, c)
    NEST(product_in_place, 60, COLUMNS, n, a, b, c)
    NEST(product_by_rows, 60, ROWS, n, a, b, c)
    NEST(gram, 60, COLUMNS, n, a, c)
    NEST(triangular_product, 60, COLUMNS, n, a, c)
    NEST(matrix_vector, 150, ROWS, n, a, b, c)
    NEST(transposed_vector, 150, COLUMNS, n, a, b, c)
    NEST(forward_substitution, 60, COLUMNS, n, a, c)
    NEST(back_substitution, 60, COLUMNS, n, a, c)
    NEST(doolittle, 70, COLUMNS, n, c)
    NEST(cholesky, 90, COLUMNS, n, c)
    NEST(gram_schmidt, 50, COLUMNS, n, c)
    NEST(covariance, 60, COLUMNS, n, a, scratch, c)
    NEST(standardize, 150, COLUMNS, n, a, c)
    NEST(column_prefix, 150, COLUMNS, n, a, c)
    NEST(column_tridiagonal, 110, COLUMNS, n, a, scratch, c)
    NEST(row_smoothing, 150, ROWS, n, a, c)
    NEST(fir, 110, ROWS, n * n, 31, a, b, c)
    NEST(convolution, 110, ROWS, n, 5, a, b, c)
    NEST(jacobi, 150, ROWS, n, a, c)
    NEST(gauss_seidel, 150, ROWS, n, c)
    NEST(floyd_warshall, 50, ROWS, n, c)
    NEST(viterbi, 70, COLUMNS, n, 60, a, b, c)
    NEST(knapsack, 150, ROWS, n, a, c)
    fail("no nest has that name");
}

static void reset(void) {
    memcpy(c, first_c, sizeof(double) * n * n);
}

static double *random_matrix(void) {
    double *matrix = random_doubles((size_t)n * n, 0.1, 1);
    for (int i = 0; i < n; i++)
        matrix[i * n + i] += n;
    return matrix;
}

int main(int argc, char **argv) {
    if (argc != 5)
        fail("expected SECONDS RESULT_FILE NAME N");
    name = argv[3];
    n = atoi(argv[4]);
    a = random_matrix();
    b = random_matrix();
    first_c = random_matrix();
    c = allocate((size_t)n * n, sizeof(double));
    scratch = allocate((size_t)n * n, sizeof(double));
    return run(argc, argv, call, (struct result){'d', c, (size_t)n * n, .reset = reset});
}
