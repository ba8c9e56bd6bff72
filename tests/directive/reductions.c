// Reductions and scans: every operator, arrays, sections and user-declared ones.
// RUN: %python %S/Inputs/check_loops.py %weftcc %s %t -O2
// RUN: %if avx2 %{ %python %S/Inputs/check_loops.py %weftcc %s %t -O3 -march=x86-64-v3 %}
#include "Inputs/harness.h"

#include <complex.h>
#include <math.h>

KERNEL(integer_operators) {
    unsigned sum = 1, product = 3, all = ~0u, any = 0, odd = 5;
    int difference = 7;
#pragma omp simd reduction(+ : sum, difference) reduction(* : product) reduction(& : all)          \
    reduction(| : any) reduction(^ : odd)
    for (int i = 0; i < n; i++) { // expect: vectorized
        sum += a[i];
        difference -= b[i];
        product *= a[i] | 1;
        all &= a[i] | 0xf5;
        any |= 1u << c[i];
        odd ^= a[i];
    }
    results[0] = sum, results[1] = product, results[2] = all;
    results[3] = any, results[4] = odd, results[5] = difference;
}

KERNEL(logical_operators) {
    int all = 1, any = 0;
    _Bool found = 0;
#pragma omp simd reduction(&& : all) reduction(|| : any, found)
    for (int i = 0; i < n; i++) { // expect: vectorized
        all = all && a[i] > 3;
        any = any || b[i] > 41;
        if (a[i] == 77)
            found = 1;
    }
    results[0] = all, results[1] = any, results[2] = found;
}

KERNEL(float_operators) {
    float sum = 1;
    double product = 1, dot = 0;
#pragma omp simd reduction(+ : sum, dot) reduction(* : product)
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (c[i] > 2)
            sum -= x[i];
        product *= c[i] & 1 ? 2.0 : 0.5;
        dot = fma(x[i], y[i], dot);
    }
    results[0] = sum, results[1] = product, results[2] = dot;
}

KERNEL(extremes) {
    float low = 99, high = -99, magnitude = 0;
    int least = 999;
    unsigned char most = 0;
#pragma omp simd reduction(min : low, least) reduction(max : high, most, magnitude)
    for (int i = 0; i < n; i++) { // expect: vectorized
        low = low <= x[i] ? low : x[i];
        if (c[i] && y[i] > high)
            high = y[i];
        magnitude = fmaxf(magnitude, fabsf(x[i]));
        if (b[i] < least)
            least = b[i];
        most = a[i] > most ? a[i] : most;
    }
    results[0] = low, results[1] = high, results[2] = least;
    results[3] = most, results[4] = magnitude;
}

KERNEL(narrow_sum) {
    short sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++) // expect: vectorized
        sum += a[i] * b[i] + (int)x[i + c[i]];
    results[0] = sum;
}

KERNEL(complex_sum) {
    float complex sum = 1;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++) // expect: vectorized
        sum += x[i] + y[i] * I;
    results[0] = crealf(sum), results[1] = cimagf(sum);
}

KERNEL(array_at_fixed_places) {
    float sums[3] = {1, 2, 3};
#pragma omp simd reduction(+ : sums)
    for (int i = 0; i < n; i++) // expect: vectorized
        for (int k = 0; k < 3; k++)
            sums[k] += x[3 * i + k];
    memcpy(y, sums, sizeof sums);
}

KERNEL(array_at_varying_places) {
    int counts[8] = {1};
#pragma omp simd reduction(+ : counts)
    for (int i = 0; i < n; i++) // expect: vectorized
        counts[c[i]] += a[i];
    memcpy(b, counts, sizeof counts);
}

KERNEL(section) {
    float *bins = y;
#pragma omp simd reduction(max : bins[2 : n + 8])
    for (int i = 0; i < n; i++) { // expect: vectorized
        float *bin = &bins[2 + c[i]];
        *bin = x[i] > *bin ? x[i] : *bin;
    }
}

KERNEL(section_in_inner_loop) {
    int *sums = b, width = n / 20 + 1;
#pragma omp simd reduction(+ : sums[0 : width])
    for (int i = 0; i < n; i++)
        for (int k = 0; k < width; k++)
            sums[k] += a[i + k];
}

typedef struct {
    float low, high;
} Range;

static Range widen(Range one, Range other) {
    return (Range){one.low < other.low ? one.low : other.low,
                   one.high > other.high ? one.high : other.high};
}
#pragma omp declare reduction(span:Range : omp_out = widen(omp_out, omp_in))                       \
    initializer(omp_priv = {99, -99})

KERNEL(declared_range) {
    Range range = {5, 6};
#pragma omp simd reduction(span : range)
    for (int i = 0; i < n; i++)
        range = widen(range, (Range){x[i], x[i]});
    results[0] = range.low, results[1] = range.high;
}

typedef struct {
    int value, at;
} Best;
#pragma omp declare reduction(                                                                     \
        best:Best : omp_out = omp_in.value > omp_out.value || (omp_in.value == omp_out.value &&    \
                                                                   omp_in.at < omp_out.at)         \
                                      ? omp_in                                                     \
                                      : omp_out) initializer(omp_priv = {-99, -1})

KERNEL(declared_place_of_maximum) {
    Best best = {-99, -1};
#pragma omp simd reduction(best : best)
    for (int i = 0; i < n; i++) // expect: vectorized
        if (b[i] > best.value)
            best = (Best){b[i], i};
    results[0] = best.value, results[1] = best.at;
}

static unsigned add_modulo(unsigned one, unsigned other) {
    return (one + other) % 1009;
}
#pragma omp declare reduction(modular:unsigned : omp_out = add_modulo(omp_out, omp_in))

KERNEL(declared_operator) {
    unsigned sum = 4;
#pragma omp simd reduction(modular : sum)
    for (int i = 0; i < n; i++)
        sum = add_modulo(sum, a[i] * a[i]);
    results[0] = sum;
}

KERNEL(inclusive_scan) {
    float sum = 2;
#pragma omp simd reduction(inscan, + : sum)
    for (int i = 0; i < n; i++) { // expect: vectorized
        sum += x[i];
#pragma omp scan inclusive(sum)
        y[i] = sum;
    }
    results[0] = sum;
}

KERNEL(exclusive_scan) {
    int count = 3;
#pragma omp simd reduction(inscan, + : count)
    for (int i = 0; i < n; i++) { // expect: vectorized
        b[i] = count;
#pragma omp scan exclusive(count)
        if (c[i] > 2)
            count += a[i];
    }
    results[0] = count;
}

KERNEL(other_scans) {
    float peak = -99;
    unsigned product = 1;
#pragma omp simd reduction(inscan, max : peak) reduction(inscan, * : product)
    for (int i = 0; i < n; i++) { // expect: vectorized
        peak = x[i] > peak ? x[i] : peak;
        product *= a[i] | 1;
#pragma omp scan inclusive(peak, product)
        y[i] = peak;
        b[i] = (int)product;
    }
}

int main(void) {
    RUN(integer_operators);
    RUN(logical_operators);
    RUN(float_operators);
    RUN(extremes);
    RUN(narrow_sum);
    RUN(complex_sum);
    RUN(array_at_fixed_places);
    RUN(array_at_varying_places);
    RUN(section);
    RUN(section_in_inner_loop);
    RUN(declared_range);
    RUN(declared_place_of_maximum);
    RUN(declared_operator);
    RUN(inclusive_scan);
    RUN(exclusive_scan);
    RUN(other_scans);
}
