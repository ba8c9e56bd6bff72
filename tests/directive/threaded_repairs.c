// What clang gets wrong across threads is repaired with or without `simd`, and with no warning.
// RUN: clang -O0 -DSIMD= %s -o %t.plain && %t.plain > %t.expected
// RUN: %weftcc -O0 -fopenmp -DSIMD= %s -o %t && %t | diff %t.expected -
// RUN: %release_bin/weftcc -O2 -fopenmp -Werror=weft -DSIMD= %s -o %t && %t | diff %t.expected -
// RUN: %release_bin/weftcc -O0 -fopenmp -DSIMD=simd %s -o %t && %t | diff %t.expected -
// RUN: %weftcc -O2 -fopenmp -Wno-weft-not-vectorized -DSIMD=simd %s -o %t && %t | diff %t.expected -
// RUN: not %weftcc -fopenmp -DSIMD= -DREFUSED -c %s -o %t.o 2>&1 | FileCheck %s
#include "Inputs/harness.h"

#define TEXT(...) #__VA_ARGS__
#define PRAGMA(...) _Pragma(TEXT(__VA_ARGS__))
#define FOR(...) PRAGMA(omp parallel for SIMD num_threads(3) __VA_ARGS__)

/* A build that ignores the directives needs the scan spelled out. */
#ifdef _OPENMP
#define TERM(sum, op, term) sum = term
#else
#define TERM(sum, op, term) sum = sum op term
#endif

KERNEL(scans) {
    int sum = 10, bits = 5;
    FOR(reduction(inscan, + : sum) reduction(inscan, ^ : bits))
    for (int i = 0; i < n; i++) {
        int term = c[i];
        sum += term;
        TERM(bits, ^, b[i]);
#pragma omp scan inclusive(sum, bits)
        a[i] = sum + bits;
    }
    float total = 3;
    FOR(reduction(inscan, + : total))
    for (int i = 0; i < n; i++) {
        y[i] = total;
#pragma omp scan exclusive(total)
        TERM(total, +, x[i]);
    }
    results[0] = sum + bits;
    results[1] = total;
}

KERNEL(never_assigned) {
    int where = -7;
    FOR(schedule(dynamic, 4) lastprivate(conditional : where))
    for (int i = 0; i < n; i++)
        if (a[i] > 250)
            where = i;
    results[0] = where;
}

KERNEL(also_first) {
    int where = -7, kept = 4, limit = 200;
    FOR(schedule(static, 16) firstprivate(where, kept) lastprivate(conditional : where))
    for (int i = 0; i < n; i++)
        if (a[i] > 250)
            where = i + kept;
    FOR(firstprivate(limit) lastprivate(conditional : limit))
    for (int i = 0; i < n; i++)
        if (i == n / 2 && a[i] < limit)
            limit = a[i];
    results[0] = where;
    results[1] = limit;
}

static int global;

KERNEL(in_regions) {
    int where = global = -7;
    FOR(schedule(static, 16) ordered lastprivate(conditional : where, global))
    for (int i = 0; i < n; i++) {
        PRAGMA(omp ordered SIMD)
        if (a[i] > 240)
            where = global = i;
    }
    results[0] = where;
    results[1] = global;
}

KERNEL(stepping_back) {
    int *from = b + n;
    FOR(schedule(simd : static, 8) linear(from : -1))
    for (unsigned i = 0; i < (unsigned)n; i++)
        a[i] += *from--;
}

/* A thread that assigns nothing must not write. Here that would fault. */
__asm__(".pushsection .rodata; .balign 4; read_only: .long 1; .popsection");

KERNEL(untouched) {
    extern int read_only;
#pragma omp simd lastprivate(conditional : read_only)
    for (int i = 0; i < n; i++)
        if (a[i] < 0)
            read_only = i;
}

#ifdef REFUSED
#pragma omp declare reduction(join:int : omp_out += omp_in)
KERNEL(refused) {
    int sum = 1;
    // CHECK: [[@LINE+1]]:{{.*}} error: across threads, a scan
    FOR(reduction(inscan, join : sum))
    for (int i = 0; i < n; i++) {
        sum = c[i];
#pragma omp scan inclusive(sum)
        a[i] = sum;
    }
}
#endif

int main(void) {
    RUN(scans);
    RUN(never_assigned);
    RUN(also_first);
    RUN(in_regions);
    RUN(stepping_back);
    RUN(untouched);
}
