// Newmat's dense factorizations and eigenvalues, on a matrix of order 400.
// NOLINTFILE: its headers come with the package.
#include <cstdio>

#include "newmatap.h"

using namespace NEWMAT;

constexpr int order = 400;

static Matrix random_matrix() {
    Matrix a(order, order);
    unsigned state = 1;
    for (int i = 1; i <= order; i++)
        for (int j = 1; j <= order; j++) {
            state = state * 1664525 + 1013904223;
            a(i, j) = (state >> 8) / 16777216.0 - 0.5 + (i == j) * 8;
        }
    return a;
}

static void show(const char *name, const ColumnVector &v) {
    for (int i = 1; i <= v.Nrows(); i++)
        std::printf("%s %.17g\n", name, v(i));
}

int main() {
    Matrix a = random_matrix(), q = a, vectors;
    SymmetricMatrix gram;
    UpperTriangularMatrix r;
    DiagonalMatrix values;
    ColumnVector b(order);
    b = 1;
    gram << a.t() * a;
    show("product", Matrix(a * gram) * b);
    show("lu", a.i() * b);
    show("cholesky", Cholesky(gram) * b);
    QRZ(q, r);
    show("qr", r * b);
    EigenValues(gram, values, vectors);
    show("eigenvalue", values * b);
    SVD(a, values);
    show("singular", values * b);
}
