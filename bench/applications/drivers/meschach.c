// Meschach's dense factorizations and eigenvalues, on a matrix of order 400.
// NOLINTFILE: its headers come with the package.
#include <stdio.h>

#include "matrix2.h"

enum { ORDER = 400 };

static MAT *random_matrix(void) {
    MAT *a = m_get(ORDER, ORDER);
    unsigned state = 1;
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++) {
            state = state * 1664525 + 1013904223;
            a->me[i][j] = (state >> 8) / 16777216.0 - 0.5 + (i == j) * 8;
        }
    return a;
}

static void show(const char *name, VEC *v) {
    for (unsigned i = 0; i < v->dim; i++)
        printf("%s %.17g\n", name, v->ve[i]);
}

int main(void) {
    MAT *a = random_matrix(), *gram = mtrm_mlt(a, a, MNULL);
    VEC *b = v_ones(v_get(ORDER)), *diagonal = v_get(ORDER);
    PERM *pivots = px_get(ORDER);
    show("product", mv_mlt(m_mlt(a, gram, MNULL), b, VNULL));
    show("lu", LUsolve(LUfactor(m_copy(a, MNULL), pivots), pivots, b, VNULL));
    show("cholesky", CHsolve(CHfactor(m_copy(gram, MNULL)), b, VNULL));
    show("qr", QRsolve(QRfactor(m_copy(a, MNULL), diagonal), diagonal, b, VNULL));
    show("eigenvalue", v_sort(symmeig(gram, m_get(ORDER, ORDER), VNULL), PNULL));
    show("singular", v_sort(svd(a, MNULL, MNULL, VNULL), PNULL));
    return 0;
}
