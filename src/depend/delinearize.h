/* Delinearization: from addresses back to subscripts, as a[i * n + j] to a[i][j]. */
#pragma once

#include "depend/references.h"

/* One view of an array that suits several references. Each one's address is a part that they all
 * share, plus the sum of its subscripts times these strides. */
typedef struct {
    PolynomialVec strides; /* in bytes, the outermost first; the last is `element_bytes` */
    int64_t element_bytes; /* divides the size of each reference, which may cover several */

    /* For each reference, one for each stride. Counters appear in them only times constants. */
    PolynomialVec *subscripts;

    /* That no subscript strays into another row, and what the references themselves assume. If none
     * of these is negative, two references overlap just where their elements' subscripts agree. */
    PolynomialVec assumed;
} ArrayView;

/* The least or greatest value of a polynomial wherever a reference runs, by a caller that knows
 * more of that than the bounds of the loops say. With no function, it is found by poly_extreme. */
typedef struct {
    Polynomial (*find)(void *context, const Reference *reference, Polynomial a, bool greatest);
    void *context;
} Extremes;

/* False if they have different bases, one is not exact, or no view is likely to pass its checks. */
bool delinearize(Nest *nest, const Reference *const *references, unsigned count, Extremes extremes,
                 ArrayView *view);
