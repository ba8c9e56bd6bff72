// Reductions that branch on their own running value.
// RUN: %weftcc -O2 -fopenmp-simd -fweft-lanes=8 -Rpass=weft-vectorize -Rpass-missed=weft-vectorize \
// RUN:     %s -o %t 2>&1 | FileCheck %s
// RUN: clang -O0 %s -o %t.reference && %t.reference > %t.expected && %t | diff - %t.expected
#include <stdio.h>

__attribute__((noinline)) int all_above(int n, int floor, const int *a) {
    int all = 1;
    // CHECK: :[[@LINE+1]]:1: remark: vectorized
#pragma omp simd reduction(&& : all)
    for (int i = 0; i < n; i++)
        all = all && a[i] > floor;
    return all;
}

__attribute__((noinline)) int any_in_windows(int n, int width, int key, const int *a) {
    int any = 0;
    // CHECK: :[[@LINE+1]]:1: remark: vectorized
#pragma omp simd reduction(|| : any)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < width; j++)
            any = any || a[i + j] == key;
    return any;
}

__attribute__((noinline)) int least_chosen(int n, const int *a, const int *chosen) {
    int least = 50, sum = 0;
    // CHECK: :[[@LINE+1]]:1: remark: vectorized
#pragma omp simd reduction(min : least) reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        if (a[i] < least && chosen[i] & 1)
            least = a[i];
        sum += a[i];
    }
    return least * 10000 + sum;
}

// Lanes with a record each would see more records than one after another do.
__attribute__((noinline)) int mark_records(int n, const int *a, int *restrict is_record) {
    int most = -2147483647 - 1;
    // CHECK: :[[@LINE+1]]:1: remark: loop not vectorized
#pragma omp simd reduction(max : most)
    for (int i = 0; i < n; i++) {
        if (a[i] > most && a[i + 1] & 1) {
            most = a[i];
            is_record[i] = 1;
        }
    }
    return most;
}

int main(void) {
    int a[80], is_record[80] = {0};
    for (int i = 0; i < 80; i++)
        a[i] = (i + 9) * 37 % 101;
    for (int n = 0; n < 70; n++) {
        printf("%d %d %d", all_above(n, 3, a), any_in_windows(n, n % 4, a[41], a),
               least_chosen(n, a, a + 5));
        printf(" %d", mark_records(n, a, is_record));
        printf(" %d\n", is_record[n / 2]);
    }
    return 0;
}
