// Each function makes a promise that is true for one argument, and false for another.
// DEFINE: %{run} = for which in $(seq 0 15); do not %t $which || exit 1; done 2>&1 | FileCheck %s
// RUN: %weftcc -O2 -fopenmp -fweft-check-directives -Wno-weft %s -o %t && %t && %{run}
// RUN: %release_bin/weftcc -O1 -g -flto -qopt-report-embed -fopenmp -fweft-check-directives -Wno-weft %s -o %t && %t && %{run}
// RUN: %release_bin/weftcc -O2 -O0 -fopenmp -fweft-check-directives -Wno-weft %s -o %t && %t && %{run}
#include <stdlib.h>

enum { N = 3000 };
static int a[2 * N], b[N], index_of[N], counter;
static char bytes[N];
static struct Pair {
    int x, y;
} pairs[N];

static void backward(int breaks) {
    int back = breaks ? 3 : -3;
// CHECK: promises.c:[[@LINE+3]]: error: the promise of `omp simd` is false
// CHECK-NEXT: promises.c:[[@LINE+4]]: note: iteration 0 writes `a[i]`
// CHECK-NEXT: promises.c:[[@LINE+3]]: note: iteration 3 reads `a[i - back]`: the same memory
#pragma omp simd
    for (int i = 3; i < N; i++)
        a[i] = a[i - back] + 1;
}

static void forward(int breaks) {
    int back = breaks ? -1 : 1;
#pragma omp simd
    for (int i = 1; i < N; i++) {
        // CHECK: :[[@LINE+3]]: note: iteration 0 reads `a[i - back]`
        // CHECK-NEXT: :[[@LINE+1]]: note: iteration 1 writes `a[i]`
        a[i] = i;
        b[i] = a[i - back];
    }
}

static void safe_length(int breaks) {
#pragma omp simd safelen(8)
    for (int i = 8; i < N; i++)
        // CHECK: note: iteration 7 reads `a[i - 8 + breaks]`
        a[i] = a[i - 8 + breaks];
}

static void proven_under_ivdep(int breaks) {
    index_of[1000] = breaks ? 100 : 1000;
// CHECK: error: the promise of `ivdep` is false
// CHECK-NEXT: note: iteration 99 writes `b[index_of[i]]`
// CHECK-NEXT: note: iteration 999 reads `b[index_of[i]]`
#pragma ivdep
    for (int i = 1; i < N; i++) {
        a[i + 1] = a[i] + a[i + 2] - a[i - 1];
        b[index_of[i]]++;
    }
}

void neighbours(int n, int row, int *p, int (*grid)[64]) {
#pragma ivdep
    for (int i = 0; i < n; i++) {
        grid[row][i + 1] = grid[row][i] + p[i];
        p[i + 1] = p[i + 2];
    }
}

static void counter_in_memory(int breaks) {
#pragma clang loop vectorize(assume_safety)
    for (counter = 1; counter < N; counter++)
        // CHECK: note: iteration 1 reads `a[counter - breaks]`
        a[counter] = a[counter - breaks] + 1;
}

static void bump(int *place) {
    // CHECK: :[[@LINE+1]]: note: iteration 0 writes `*place`
    *place += 1;
}

static void callee(int breaks) {
#pragma omp simd
    for (int i = 0; i < N; i++)
        bump(&a[i >> breaks]);
}

static void inner_loop(int breaks) {
    int row = breaks ? -100 : 100;
#pragma omp simd
    for (int i = 1; i < 100; i++)
        for (int j = 100; j < N; j += 100)
            // CHECK: note: iteration 1 reads `a[j - row + i - 1]`
            a[j + i] = a[j - row + i - 1];
}

static void update_in_inner_loop(int breaks) {
#pragma omp simd
    for (int i = 0; i < 100; i++)
        for (int j = 0; j < 4; j++)
            // CHECK: note: iteration 1 writes `a[i >> breaks]`
            a[i >> breaks] += b[i + j];
}

static void single_bytes(int breaks) {
#pragma omp simd
    for (int i = 1; i < N; i++) {
        a[i] = i;
        // CHECK: note: iteration 1 reads `bytes[i - breaks]`
        bytes[i] = (char)(bytes[i - breaks] + 1);
    }
}

static void struct_copy(int breaks) {
#pragma omp simd
    for (int i = 1; i < N; i++)
        // CHECK: note: iteration 0 writes `pairs[i]`
        pairs[i] = pairs[i - breaks];
}

static void own_storage(int breaks) {
    int shared[4], private[4];
#pragma omp simd private(private)
    for (int i = 0; i < N; i++) {
        int local[4], varying[4 + breaks], *heap = malloc(4 * sizeof *heap);
        int *choices[] = {private, local, varying, heap, shared};
        int *work = choices[i / 3 % (4 + breaks)];
        // CHECK: note: iteration 12 writes `work[index_of[2]]`
        work[index_of[2]] = i;
        a[i] = work[index_of[1] + 1];
        free(heap);
    }
}

static void clauses(int breaks) {
    int sum = 0, bins[4] = {0}, last = 0, step = 0;
#pragma omp simd reduction(+ : sum, bins) lastprivate(last) linear(step : 2)
    for (int i = 0; i < N; i++) {
        sum += a[step];
        bins[i % 4]++;
        last = i;
        step += 2;
        if (breaks)
            // CHECK: note: iteration 0 writes `counter`
            counter += i;
    }
    b[0] = sum + bins[0] + last;
}

static void ordered_and_atomic(int breaks) {
#pragma omp simd
    for (int i = 1; i < N; i++) {
#pragma omp ordered simd
        a[i] = a[i - 1] + 1;
#pragma omp atomic
        counter++;
        // CHECK: note: iteration 1 reads `b[i - breaks]`
        b[i] = b[i - breaks] + 1;
    }
}

static void collapsed(int breaks) {
#pragma omp simd collapse(2)
    for (int row = 1; row < 20; row++)
        for (int i = 0; i < 100; i++)
            // CHECK: note: iteration 100 reads `a[100 * (row - breaks) + i]`
            a[100 * row + i] = a[100 * (row - breaks) + i] + 1;
}

static void threads(int breaks) {
// CHECK: :[[@LINE+1]]: error: the promise of `omp parallel for simd` is false
#pragma omp parallel for simd num_threads(4)
    for (int i = 1; i < N; i++)
        a[i] = a[i - breaks] + 1;
}

// A run of a loop owes nothing to the one before, however that ended.
static void left_early(int breaks) {
    for (int again = 0; again < 3; again++) {
#pragma ivdep
        for (int i = 0; i < N; i++) {
            if (i == 10)
                break;
            // CHECK: note: iteration 1 reads `a[index_of[i >> (breaks && again == 2)]]`
            a[index_of[i >> (breaks && again == 2)]]++;
        }
    }
}

int main(int count, char **words) {
    void (*const cases[])(int) = {
        backward,           forward,     safe_length, proven_under_ivdep,
        counter_in_memory,  callee,      inner_loop,  update_in_inner_loop,
        single_bytes,       struct_copy, own_storage, clauses,
        ordered_and_atomic, collapsed,   threads,     left_early};
    for (int i = 0; i < N; i++)
        index_of[i] = i;
    neighbours(50, count, a, (int (*)[64])b);
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
        cases[i](count > 1 && i == strtoul(words[1], NULL, 10));
}
