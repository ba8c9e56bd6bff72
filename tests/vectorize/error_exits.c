// With no pragma, the first iteration that fails is the one that does, with all before it done and
// nothing after it. The arrays end right there, and the indices that follow are garbage.
// DEFINE: %{flags} = -ffp-contract=off %s -lm
// RUN: %fresh_folder
// RUN: clang -O0 %{flags} -o plain && ./plain > want
// RUN: %weftcc -O2 -march=x86-64-v3 -g -fverify-intermediate-code -Rpass=weft-vectorize %{flags} \
// RUN:     -fno-caret-diagnostics -o fast 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %if avx2 %{ ./fast | diff want - %}
#define _GNU_SOURCE
#include "Inputs/fenced.h"
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <setjmp.h>

static jmp_buf way_out;
static int failed_at, failed_errno;

__attribute__((noinline, noreturn)) static void fail(int i) {
    failed_at = i, failed_errno = errno;
    longjmp(way_out, 1);
}

#define STEP(k) y = y / (1 + y * y) + x * k;
#define WORK STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6)
#define EACH(name) KERNEL name(int n, const int *index, const float *a, float *b, float *out)
enum { ROWS = 3, LONGEST = 2600 };

// CHECK: error_exits.c:[[@LINE+3]]:{{.*}} remark: vectorized
EACH(gathered) {
    float sum = 0;
    for (int i = 0; i < n; i++) {
        float x = a[index[i]], y = x;
        WORK;
        if (y < -900)
            fail(i);
        out[i] = y;
        sum += y;
    }
    b[0] = sum;
}

// The store ahead of the test waits, unless the test reads what it writes.
// CHECK: error_exits.c:[[@LINE+2]]:{{.*}} remark: vectorized
EACH(stores_first) {
    for (int i = 0; i < n; i++) {
        float x = a[i], y = x;
        WORK;
        out[i] = y;
        if (b[i] < -900 || y < -900)
            fail(i);
    }
}

// No root after the failure sets errno, and no division after it traps.
// CHECK: error_exits.c:[[@LINE+2]]:{{.*}} remark: vectorized
EACH(rooted) {
    for (int i = 0; i < n; i++) {
        float x = a[i], y = sqrtf(b[i] + 2) + 1 / (b[i] + 7);
        WORK;
        if (y < -900)
            fail(i);
        out[i] = y;
    }
}

// CHECK: error_exits.c:[[@LINE+2]]:{{.*}} remark: vectorized outer
EACH(columns) {
    for (int i = 0; i < n; i++) {
        float y = 0;
        for (int k = index[0]; k >= 0; k--) {
            float x = a[i - k * 2];
            WORK;
            if (y < -900)
                fail(i);
        }
        out[i] = y;
    }
}

typedef void Kernel(int, const int *, const float *, float *, float *);

// `n` is a false promise if some iteration is bad: `a` ends after it, and `spare` more.
__attribute__((optnone, noinline)) static void run(Kernel *kernel, int n, int bad, int spare) {
    int length = bad < n ? bad + 1 + spare : n;
    float *a = (float *)fenced_floats(length + 2 * ROWS) + 2 * ROWS;
    float *b = fenced_floats(length), *out = fenced_floats(length);
    int *index = fenced(length * sizeof *index);
    for (int i = 0; i < length; i++) {
        index[i] = i > bad ? 1 << 28 : kernel == columns ? ROWS : i;
        b[i] = i > bad ? -7 - i % 2 : b[i];
    }
    if (bad < n)
        a[bad] = -1000;
    failed_at = -1, errno = 0;
    if (spare == 9)
        feenableexcept(FE_DIVBYZERO | FE_INVALID);
    if (!setjmp(way_out))
        kernel(n, index, a, b, spare == 20 ? b : out);
    fedisableexcept(FE_ALL_EXCEPT);
    printf("failed at %d with errno %d\n", failed_at, failed_errno);
    print_digest("b", b, length * sizeof *b);
    print_digest("out", out, length * sizeof *out);
}

__attribute__((optnone, noinline)) int main(void) {
    Kernel *kernels[] = {gathered, stores_first, rooted, columns};
    const int spares[] = {0, 9, 20, 70};
    for (int k = 0; k < 4; k++) {
        for (int n = 1; n < LONGEST; n += 1 + n / 2)
            run(kernels[k], n, n, 0);
        for (int bad = 0; bad < LONGEST - 100; bad += 1 + bad / 3)
            for (int s = 0; s < 4; s++)
                run(kernels[k], LONGEST, bad, spares[s]);
    }
}
