// The clauses of `omp simd` other than reductions, and the constructs allowed inside it.
// RUN: %python %S/Inputs/check_loops.py %weftcc %s %t -O2
// RUN: %if avx2 %{ %python %S/Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 -fopenmp %}
#include "Inputs/harness.h"

#include <complex.h>

KERNEL(safelen_indirect) {
#pragma omp simd safelen(12)
    for (int i = 0; i < n; i++) // expect: vectorized
        a[i + 20] += a[i + 8 - c[i]] / 2;
}

KERNEL(safelen_and_simdlen) {
#pragma omp simd safelen(6) simdlen(2)
    for (int i = 0; i < n; i++) // expect: vectorized
        a[i + 6] = a[i] + b[i];
}

KERNEL(odd_simdlen) {
#pragma omp simd simdlen(3)
    for (int i = 0; i < n; i++) // expect: vectorized
        y[i] = x[i + c[i]];
}

KERNEL(forward_across_branches) {
#pragma omp simd
    for (int i = 1; i < n; i++)
        if (c[i] & 1)
            a[i] = c[i];
        else
            b[i] = a[i - 1];
}

KERNEL(private_scalar) {
    int kept;
#pragma omp simd private(kept)
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (c[i] > 2)
            kept = 1000 / c[i];
        a[i]++;
        if (c[i] > 4)
            b[i] = kept;
    }
}

static int scratch[8];
KERNEL(private_global_array) {
#pragma omp simd private(scratch)
    for (int i = 0; i < n; i++) { // expect: vectorized
        for (int k = 0; k < 8; k++)
            scratch[k] = a[i] + k * k;
        b[i] = scratch[c[i]];
    }
}

KERNEL(private_variable_length_array) {
    int length = 8 + n % 3, work[length];
#pragma omp simd private(work)
    for (int i = 0; i < n; i++) { // expect: scalar
        for (int k = 0; k < length; k++)
            work[k] = a[i] ^ k;
        b[i] = work[c[i]];
    }
}

__attribute__((noinline)) static void split(int value, int *high, int *low) {
    *high = value >> 4;
    *low = value & 15;
}

KERNEL(private_through_a_call) {
    int high, low;
#pragma omp simd private(high) lastprivate(low)
    for (int i = 0; i < n; i++) { // expect: vectorized
        split(a[i], &high, &low);
        b[i] = high - low;
    }
    results[0] = n ? low : 0;
}

KERNEL(temporaries) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (c[i] == 7)
            goto done;
        int late[2];
        late[0] = a[i], late[1] = b[i];
        a[i] = late[c[i] & 1] + (int[]){1, b[i], 3, a[i]}[c[i] >> 1];
    done:;
    }
}

KERNEL(last_values) {
    int i, last = 0, window[4] = {0};
#pragma omp simd lastprivate(i, last, window)
    for (i = 0; i < n; i += 2) { // expect: vectorized
        last = a[i] * 3;
        for (int k = 0; k < 4; k++)
            window[k] = a[i + k] + 1;
        b[i] = window[c[i] & 3];
    }
    if (n)
        results[0] = i, results[1] = last, results[2] = window[n & 3];
}

KERNEL(linear) {
    int at = 5, step = n % 3 + 1;
    float *to = y;
#pragma omp simd linear(at : step) linear(to : 2)
    for (int i = 0; i < n; i++) { // expect: vectorized
        *to++ = x[at];
        *to++ = (float)at;
        at += step;
    }
    results[0] = at, results[1] = (double)(to - y);
}

KERNEL(linear_backward) {
    long at = 700;
    int step = -1 - n % 2;
    const float *from = x + 500;
#pragma omp simd linear(at : step) linear(from : -1)
    for (unsigned i = 0; i < (unsigned)n; i++) { // expect: vectorized
        y[i] = *from-- + x[at];
        at += step;
    }
    results[0] = (double)at, results[1] = (double)(from - x);
}

KERNEL(if_clause_and_label) {
#pragma omp simd if (n > 8)
    for (int i = 0; i < n; i++) { // expect: scalar
        if (c[i])
            goto next;
        a[i]++;
    next:
        b[i]--;
    }
}

KERNEL(collapse_three) {
#pragma omp simd collapse(3)
    for (int i = 0; i < n / 16; i++) // expect: vectorized
        for (int j = n % 4; j >= 0; j--)
            for (int k = 0; k < 6; k += 2)
                a[24 * i + 6 * j + k] += i - j * k;
}

KERNEL(collapse_long_rows) {
    int i, j, width = n / 3, sum = 0;
#pragma omp parallel for simd collapse(2) schedule(static, 50) lastprivate(i, j)                   \
    reduction(+ : sum) num_threads(2)
    for (i = 0; i < 5; i++) // expect: vectorized
        for (j = width; j > 0; j--)
            sum += a[i * (width + 1) + j] += i * b[j];
    if (width)
        results[0] = i, results[1] = j, results[2] = sum;
#pragma omp simd collapse(2)
    for (int row = 0; row < n / 8; row++) // expect: vectorized
        for (int column = row; column < n / 8; column++)
            y[30 * row + column] += x[column];
}

KERNEL(neighbours) {
#pragma omp simd safelen(16)
    for (int i = 0; i < n; i++) // expect: vectorized
        y[i] = x[i] + 2 * x[i + 1] + 4 * x[i + 2];
}

KERNEL(aligned_and_nontemporal) {
    static _Alignas(64) float line[SIZE];
    float *to = line, *odd = y + 1;
#pragma omp simd aligned(to : 64) nontemporal(to, odd)
    for (int i = 0; i < n; i++) // expect: vectorized
        to[i] = odd[i] = x[i + c[i]];
    memcpy(x, line, n * sizeof *x);
}

KERNEL(if_clause) {
    int distance = n & 1 ? 1 : 64;
#pragma omp simd if (simd : distance >= 64) safelen(64)
    for (int i = 0; i < n; i++) // expect: vectorized
        a[i + distance] += a[i];
}

KERNEL(order_concurrent) {
#pragma omp simd order(concurrent)
    for (int i = 0; i < n; i++) // expect: vectorized
        for (int k = 0; k < c[i]; k++)
            a[i] += b[k];
}

KERNEL(ordered_packing) {
    int count = 0;
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
        float value = x[i] * y[i];
        if (value > 9) {
#pragma omp ordered simd
            b[count++] = (int)value;
        }
    }
    results[0] = count;
}

static void tally(int bin, int amount) {
#pragma omp ordered simd
    b[bin] = b[bin] / 2 + amount;
}

KERNEL(ordered_in_a_callee) {
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        tally(c[i], a[i] * 3);
}

KERNEL(atomics) {
#pragma omp simd
    for (int i = 0; i < n; i++) { // expect: vectorized
#pragma omp atomic
        b[c[i]] += a[i];
        if (a[i] & 1) {
#pragma omp atomic update
            y[c[i] & 1] += x[i];
        }
    }
}

KERNEL(complex_arithmetic) {
    float complex *from = (float complex *)x, *to = (float complex *)y;
#pragma omp simd
    for (int i = 0; i < n; i++) // expect: vectorized
        to[i] = conjf(to[i]) * from[i] + from[i] / 2;
}

KERNEL(combined) {
    int sum = 0, work[8];
#pragma omp parallel for simd reduction(+ : sum) private(work) schedule(simd : static, 20)         \
    num_threads(2)
    for (int i = 0; i < n; i++) { // expect: vectorized
        for (int k = 0; k < 8; k++)
            work[k] = a[i] + k * k;
        sum += work[c[i]];
    }
    results[0] = sum;
}

KERNEL(combined_scan) {
    int sum = 5;
#pragma omp parallel for simd reduction(inscan, + : sum) num_threads(2)
    for (int i = 0; i < n; i++) { // expect: vectorized
        sum += a[i];
#pragma omp scan inclusive(sum)
        b[i] = sum;
    }
    results[0] = sum;
#pragma omp parallel num_threads(3)
#pragma omp for simd reduction(inscan, + : sum)
    for (long i = 0; i < n; i++) { // expect: vectorized
        c[i] = sum;
#pragma omp scan exclusive(sum)
        sum += a[i];
    }
    results[1] = sum;
}

KERNEL(last_value_with_stealing) {
    int last = 0;
#pragma omp parallel for simd lastprivate(last) schedule(dynamic, 2) num_threads(4)
    for (int i = 0; i < n; i++) // expect: vectorized
        last = a[i] += i;
    results[0] = n ? last : 0;
}

KERNEL(tasks) {
#pragma omp taskloop simd grainsize(24)
    for (int i = 0; i < n; i++) // expect: vectorized
        for (int k = 0; k < c[i]; k++)
            a[i] += b[k];
}

int main(void) {
    RUN(safelen_indirect);
    RUN(safelen_and_simdlen);
    RUN(odd_simdlen);
    RUN(forward_across_branches);
    RUN(private_scalar);
    RUN(private_global_array);
    RUN(private_variable_length_array);
    RUN(private_through_a_call);
    RUN(temporaries);
    RUN(last_values);
    RUN(linear);
    RUN(linear_backward);
    RUN(if_clause_and_label);
    RUN(collapse_three);
    RUN(collapse_long_rows);
    RUN(neighbours);
    RUN(aligned_and_nontemporal);
    RUN(if_clause);
    RUN(order_concurrent);
    RUN(ordered_packing);
    RUN(ordered_in_a_callee);
    RUN(atomics);
    RUN(complex_arithmetic);
    RUN(combined);
    RUN(combined_scan);
    RUN(last_value_with_stealing);
    RUN(tasks);
}
