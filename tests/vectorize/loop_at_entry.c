// With a constant trip count, the function's entry block holds nothing but the jump into the loop.
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=4 -Rpass=weft-vectorize %s -o %t 2>&1 | FileCheck %s
// RUN: %t

__attribute__((noinline)) void number_rows(int *rows) {
    // CHECK: :[[@LINE+1]]:1: remark: vectorized
#pragma omp simd
    for (int i = 0; i < 99; i++)
        rows[3 * i] = i;
}

int main(void) {
    static int rows[3 * 99];
    number_rows(rows);
    for (int k = 0; k < 3 * 99; k++)
        if (rows[k] != (k % 3 ? 0 : k / 3))
            return 1;
    return 0;
}
