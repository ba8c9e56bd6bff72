/* C gains A times B, with the loops in each of their six orders. */
#include "products.h"

#define PRODUCT(outer, middle, inner)                                                              \
    void product_##outer##middle##inner(int n, const double *a, const double *b, double *c) {      \
        for (int outer = 0; outer < n; outer++)                                                    \
            for (int middle = 0; middle < n; middle++)                                             \
                for (int inner = 0; inner < n; inner++)                                            \
                    c[i * n + j] += a[i * n + k] * b[k * n + j];                                   \
    }

PRODUCT(i, j, k)
PRODUCT(i, k, j)
PRODUCT(j, i, k)
PRODUCT(j, k, i)
PRODUCT(k, i, j)
PRODUCT(k, j, i)
