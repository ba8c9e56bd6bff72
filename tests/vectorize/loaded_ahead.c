// Nests that load their sizes, rows and indices as they go, even where their stores change those.
// RUN: clang -O0 -ffp-contract=off -fno-strict-aliasing %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -ffp-contract=off -Rpass=weft %s -o %t 2>&1 | FileCheck %s
// RUN: %t | diff - %t.want
// RUN: %if avx2 %{ %weftcc -O3 -march=x86-64-v3 -ffp-contract=off -fno-strict-aliasing %s -o %t && %t | diff - %t.want %}
//
// Trying it and giving up leaves no trace.
// RUN: %weftcc -O2 -DHOPELESS -c %s -o %t.o && clang -O2 -DHOPELESS -c %s -o %t.clang.o
// RUN: cmp %t.o %t.clang.o
#include <stdio.h>

#define KERNEL __attribute__((noinline))

typedef struct {
    unsigned *data;
    unsigned rows, columns;
} Grid;

#ifdef HOPELESS
void diagonal_sums(Grid *g) {
    for (unsigned i = 1; i < g->rows; i++)
        for (unsigned j = 1; j < g->columns; j++)
            g->data[g->data[i]] += g->data[(i - 1) * g->columns + j - 1];
}
#else
typedef struct {
    int rows, columns;
    float *data;
} Matrix;

KERNEL void product(const Matrix *a, const Matrix *b, Matrix *c) {
    for (int i = 0; i < a->rows; i++)
        // CHECK: :[[@LINE+2]]:9: remark: vectorized outer loop
        // CHECK: :[[@LINE+1]]:9: remark: jammed
        for (int j = 0; j < c->columns; j++) {
            float sum = 0;
            for (int k = 0; k < a->columns; k++)
                sum += a->data[i * a->columns + k] * b->data[k * b->columns + j];
            c->data[i * c->columns + j] = sum;
        }
}

KERNEL void column_bits(const Grid *g, unsigned *out) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (long j = 0; j < g->columns; j++) {
        unsigned bits = 0;
        for (long i = 0; i < g->rows; i++)
            bits = bits * 2 ^ g->data[i * g->columns + j];
        out[j] = bits & 31;
    }
}

KERNEL void column_sums(int n, int m, float **rows, float *out) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (int j = 0; j < m; j++) {
        float sum = 0;
        for (int i = 0; i < n; i++)
            sum += 0.25f * rows[i][j];
        out[j] = sum;
    }
}

KERNEL void chosen_sums(int n, int m, const int *chosen, const float *a, float *out) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (int j = 0; j < m; j++) {
        float sum = 0;
        for (int i = 0; i < n; i++)
            sum += 0.25f * a[(long)chosen[i] * m + j];
        out[j] = sum;
    }
}

KERNEL void blur(int n, int reach, const float *in, float *out) {
    // CHECK: :[[@LINE+1]]:5: remark: vectorized outer loop
    for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int d = -reach; d <= reach; d++)
            sum += 0.125f * in[x + d < 0 ? 0 : x + d >= n ? n - 1 : x + d];
        out[x] = sum;
    }
}

enum { N = 29, SIZE = 3 * N * N };
static float pool[SIZE];

static void print_and_refill(void) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) {
        sum += pool[i] * (i % 7 + 1);
        pool[i] = 1.0f / (float)(N + i % 11);
    }
    printf("%a\n", sum);
}

__attribute__((optnone)) int main(void) {
    for (int offset = 0; offset <= 2 * N * N; offset += offset < 3 ? 1 : 73) {
        Matrix a = {N, N, pool}, b = {N, N, pool + N}, c = {N, N, pool + offset};
        print_and_refill();
        product(&a, &b, &c);

        float *rows[N];
        int chosen[N];
        for (int i = 0; i < N; i++)
            rows[i] = pool + N * (chosen[i] = i * 7 % N * 2);
        print_and_refill();
        column_sums(N, N, rows, pool + offset);
        print_and_refill();
        chosen_sums(N, N, chosen, pool, pool + offset);
        print_and_refill();
        blur(4 * N, 3, pool + 4 * N, pool + offset);
    }

    // With no sum to take, the second operand and the rows are never looked at.
    product(&(Matrix){N, 0, NULL}, NULL, &(Matrix){N, N, pool});
    column_sums(0, N, NULL, pool);
    print_and_refill();

    // The results land on the grid's own sizes, or beside them.
    static unsigned cells[32 * 32];
    for (int start = 0; start < 40; start += 3) {
        static struct {
            unsigned before[40];
            Grid grid;
            unsigned after[40];
        } layout;
        for (unsigned i = 0; i < 32 * 32; i++)
            cells[i] = i * i / 7;
        layout.grid = (Grid){cells, 20, N};
        unsigned *out = start == 39 ? &layout.grid.rows : start % 2 ? layout.after : cells + start;
        column_bits(&layout.grid, out);
        for (int j = 0; j < N; j++)
            printf("%u ", out[j]);
    }
    return 0;
}
#endif
