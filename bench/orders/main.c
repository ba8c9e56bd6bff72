/* Times the six products and OpenBLAS in turn:  PROGRAM N ROUNDS
 *
 * It prints the name of OpenBLAS's kernel, and then each product's best seconds. The matrices hold
 * small integers, so every order of summing must give the same bits. */
#include "../harness.h"
#include "products.h"

enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111, PRODUCTS = 7 };

const char *openblas_get_corename(void);
void cblas_dgemm(int layout, int a_form, int b_form, int rows, int columns, int depth, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc);

static void openblas(int n, const double *a, const double *b, double *c) {
    cblas_dgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, n, n, n, 1, a, n, b, n, 1, c, n);
}

static double *whole_numbers(size_t count) {
    double *values = random_doubles(count, -100, 100);
    for (size_t i = 0; i < count; i++)
        values[i] = floor(values[i]);
    return values;
}

int main(int argc, char **argv) {
    if (argc != 3)
        fail("expected N and ROUNDS");
    static const char *names[PRODUCTS] = {"OpenBLAS", "ijk", "ikj", "jik", "jki", "kij", "kji"};
    Product *products[PRODUCTS] = {openblas,    product_ijk, product_ikj, product_jik,
                                   product_jki, product_kij, product_kji};
    int n = atoi(argv[1]);
    size_t count = (size_t)n * n, bytes = count * sizeof(double);
    double *a = whole_numbers(count), *b = whole_numbers(count), *first = whole_numbers(count);
    double *c = allocate(count, sizeof *c), *expected = allocate(count, sizeof *c), best[PRODUCTS];
    openblas(n, a, b, memcpy(expected, first, bytes));

    for (int round = 0; round == 0 || round < atoi(argv[2]); round++)
        for (int k = 0; k < PRODUCTS; k++) {
            memcpy(c, first, bytes);
            double start = cpu_seconds();
            products[k](n, a, b, c);
            double seconds = cpu_seconds() - start;
            best[k] = round ? fmin(best[k], seconds) : seconds;
            if (memcmp((char *)c, (char *)expected, bytes) != 0)
                fail("a product differs from that of OpenBLAS");
        }
    puts(openblas_get_corename());
    for (int k = 0; k < PRODUCTS; k++)
        printf("%s %.9g\n", names[k], best[k]);
    return 0;
}
