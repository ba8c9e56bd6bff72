// A nest over a vector of vectors has a version for rows of one length, which any other row rules out.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcxx %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %{check} -fweft-lanes=4
#include <cstdio>
#include <vector>

#define NOINLINE __attribute__((noinline))
using Row = std::vector<double>;
using Rows = std::vector<Row>;

NOINLINE void by_index(const Rows &a, const Row &x, Row &y) {
    for (size_t i = 0; i < a.size(); i++) { // expect: vectorized
        double sum = 0;
        for (size_t j = 0; j < a[i].size(); j++)
            sum += a[i][j] * x[j];
        y[i] = sum;
    }
}

NOINLINE void by_iterator(const Rows &a, double *y) {
    for (const Row &row : a) { // expect: vectorized
        double sum = 0;
        for (double x : row)
            sum += x * x;
        *y++ += sum;
    }
}

// With no rounds, no row is looked at, and there need be none.
NOINLINE void only_with_rounds(const Row *a, int n, int rounds, double *y) {
    for (int i = 0; i < n; i++) {
        double sum = 1;
        for (int round = 0; round < rounds; round++)
            for (size_t j = 0; j < a[i].size(); j++)
                sum = sum * 0.5 + a[i][j];
        y[i] += sum;
    }
}

// The nest itself makes the rows uneven.
struct Span {
    double *begin, *end;
};

NOINLINE void shortens_next(Span *a, int n, double *y) {
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (double *x = a[i].begin; x != a[i].end; x++)
            sum += *x;
        y[i] += sum;
        a[i + 1].end = a[i + 1].begin + i % 7;
    }
}

int main() {
    enum { ROWS = 23, COLUMNS = 20 };
    for (int odd = 0; odd <= ROWS; odd++) {
        Rows a(ROWS, Row(COLUMNS));
        if (odd < ROWS)
            a[odd].resize(odd % 3 * (COLUMNS - 5));
        Row x(2 * COLUMNS, 0.3), y(ROWS);
        Span spans[ROWS + 1];
        for (int i = 0; i < ROWS; i++) {
            for (size_t j = 0; j < a[i].size(); j++)
                a[i][j] = 0.1 * i + 1.0 / (1 + j);
            spans[i] = spans[ROWS] = {x.data(), x.data() + COLUMNS};
        }
        by_index(a, x, y);
        by_iterator(a, y.data());
        only_with_rounds(a.data(), ROWS, 2, y.data());
        only_with_rounds(nullptr, ROWS, 0, y.data());
        shortens_next(spans, ROWS, y.data());
        double digest = 0;
        for (double value : y)
            digest = 0.9 * digest + value;
        printf("%a\n", digest);
    }
}
