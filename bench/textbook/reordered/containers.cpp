// Nests on std::vector. The inputs are copied in once, and each call copies its result out.
#include <algorithm>
#include <cstddef>
#include <vector>

using Rows = std::vector<std::vector<double>>;

struct Grid {
    std::size_t rows = 0, columns = 0;
    std::vector<double> cells;

    double &operator()(std::size_t i, std::size_t j) { return cells[i * columns + j]; }
    double operator()(std::size_t i, std::size_t j) const { return cells[i * columns + j]; }
};

[[gnu::noinline]] void multiply(const Rows &a, const Rows &b, Rows &c) {
    for (std::size_t i = 0; i < a.size(); i++)
        for (std::size_t j = 0; j < b[0].size(); j++) {
            c[i][j] = 0;
            for (std::size_t k = 0; k < b.size(); k++)
                c[i][j] += a[i][k] * b[k][j];
        }
}

[[gnu::noinline]] void multiply_transposed(const Grid &a, const Grid &b, Grid &c) {
    for (std::size_t i = 0; i < a.columns; i++)
        for (std::size_t j = 0; j < b.columns; j++) {
            double sum = 0;
            for (std::size_t k = 0; k < a.rows; k++)
                sum += a(k, i) * b(k, j);
            c(i, j) = sum;
        }
}

static Rows rows[3];
static Grid grids[3];

extern "C" void fill_containers(int n, const double *a, const double *b) {
    std::size_t side = n;
    for (int k = 0; k < 3; k++) {
        const double *from = k == 0 ? a : b;
        grids[k] = {side, side, {from, from + side * side}};
        for (std::size_t i = 0; i < side; i++)
            rows[k].emplace_back(from + i * side, from + (i + 1) * side);
    }
}

extern "C" void vector_product(double *c) {
    multiply(rows[0], rows[1], rows[2]);
    for (const auto &row : rows[2])
        c = std::copy(row.begin(), row.end(), c);
}

extern "C" void grid_product(double *c) {
    multiply_transposed(grids[0], grids[1], grids[2]);
    std::copy(grids[2].cells.begin(), grids[2].cells.end(), c);
}
