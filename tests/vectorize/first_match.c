// Narrow values that an inner loop loads under a condition are kept, yet no missing page is read.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{check} = %weftcc -O2 -fopenmp-simd -fweft-print-plans -Werror=weft-not-vectorized \
// DEFINE:     -fverify-intermediate-code %s -o %t
// RUN: %{check} -fweft-lanes=8 2> %t.plans && %t | diff - %t.want
// RUN: FileCheck %s < %t.plans
// RUN: %if avx2 %{ %{check} -mavx2 2> /dev/null && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-lanes=32 2> /dev/null && %t | diff - %t.want %}
// RUN: %if avx2 %{ %{check} -mavx2 -fweft-always-compact 2> /dev/null && %t | diff - %t.want %}
#include "Inputs/fenced.h"

// CHECK: in first_match after keep-loads
KERNEL first_match(int n, int count, const unsigned char *restrict rules,
                   const unsigned char *restrict kinds, const unsigned short *restrict ports,
                   int *restrict found) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int k = 0;
        for (; k < count; k++) {
            if (rules[k] % 4 != kinds[i])
                continue;
            if (ports[i] % 16 == rules[k] / 16)
                break;
        }
        found[i] = k;
    }
}

// What is kept outlives the innermost loop, which only some lanes enter each time.
// CHECK: in in_rounds after keep-loads
KERNEL in_rounds(int n, int count, const unsigned char *restrict rules,
                 const unsigned char *restrict kinds, const unsigned short *restrict ports,
                 int *restrict found) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int round = 0; round < count; round++) {
            if (rules[round] % 4 != kinds[i])
                continue;
            int k = round;
            while (k > 0 && ports[i] % 16 != rules[k] / 16)
                k--;
            sum = 3 * sum % 1001 + k;
        }
        found[i] = sum;
    }
}

int main(void) {
    for (int n = 3; n < 5000; n = 3 * n + 2) {
        // The last lanes match no rule, and have no port.
        for (int missing = 0; missing < n && missing < 40; missing += 1 + missing / 2) {
            unsigned char *rules = fenced_bytes(30), *kinds = fenced_bytes(n);
            const unsigned short *ports = fenced_bytes(2 * (n - missing));
            int *found = fenced(n * sizeof *found);
            for (int i = 0; i < n; i++)
                kinds[i] = i < n - missing ? kinds[i] % 5 : 4;
            first_match(n, 30, rules, kinds, ports, found);
            print_digest("first_match", found, n * sizeof *found);
            in_rounds(n, 30, rules, kinds, ports, found);
            print_digest("in_rounds", found, n * sizeof *found);
        }
    }
    return 0;
}
