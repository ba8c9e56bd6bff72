// Dependences and accesses that the text of a nest does not show at first sight.
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// DEFINE: %{build} = %weftcc -ffp-contract=off -DREORDERED -fverify-intermediate-code %s -o %t
// RUN: %{build} -O2 -fweft-force-nests=2 && %t | diff - %t.want
#include "Inputs/trials.h"

#include <sys/mman.h>

// The value before a row's first is the last of the row above.
NEST void goes_on_from_row_above(long m, long n, double *a) {
    for (long i = 1; i < m; i++) {
        double left = a[(i - 1) * n + n - 1];
        for (long j = 0; j < n; j++)
            a[i * n + j] = left = 0.5 * left + 0.25 * a[(i - 1) * n + j] + 1;
    }
}

// A cycle with two ways in is no loop to LLVM, but `sums` lives on around it.
enum { SIDE = 40 };
static volatile int ticks;

NEST void in_a_cycle(int resumes, int rounds, double (*a)[SIDE]) {
    double sums[SIDE];
    int round = 0;
    if (resumes)
        goto tick;
work:
    ticks += 2;
    for (long j = 0; j < SIDE; j++)
        for (long i = 0; i < SIDE; i++)
            a[i][j] = sums[i] = (round + j ? sums[i] : 0) + a[i][j];
    round++;
tick:
    ticks++;
    if (round < rounds)
        goto work;
}

// Row 0 stays in a register, and is written only from a column on.
enum { PAGE = 65536, ROW = PAGE / sizeof(double) };

NEST void scale_columns(long m, long n, long from, double (*a)[ROW]) {
    for (long j = 0; j < n; j++)
        for (long i = 1; i < m; i++) {
            a[i][j] *= a[0][i];
            if (j >= from)
                a[0][i] = 0.5;
        }
}

static void with_first_row_read_only(long n) {
    void *a = mmap(0, 6 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(a, PAGE, PROT_READ);
    scale_columns(6, n, n, a);
}

// The guard must not look at pointers to rows that the nest skips.
NEST void two_stretches(long n, long far, double **a, const double *b, double *c) {
    for (long i = 0; i < n; i++)
        for (long k = 0; k < n; k++)
            for (long j = 0; j < n; j++)
                c[i * n + j] += (a[i][k] + a[i + far][k]) * b[k * n + j];
}

static void with_rows_apart_by(long far) {
    double *rows[20];
    for (volatile int i = 0; i < 20; i++)
        rows[i] = A + 10 * i;
    two_stretches(5, far, rows, B, C);
}

// Two loads of one cell need not give one value.
typedef struct {
    int *counts;
} Table;

NEST void mark_changes(Table *t, char *seen, float *marks, long n) {
    for (long j = 0; j < n; j++)
        for (long i = 0; i < n; i++) {
            long before = t->counts[0];
            t->counts[i * n + j] += 1;
            seen[i * n + j] = 1;
            marks[i * n + j + t->counts[0] - before] += 1;
        }
}

int main(void) {
    TRIAL(EITHER, goes_on_from_row_above(9, 11, A));
    TRIAL(NEW_ORDER, in_a_cycle(ticks < 0, 3 + (ticks < 0), (double (*)[SIDE])A));
    TRIAL(NEW_ORDER, with_first_row_read_only(7));
    TRIAL(NEW_ORDER, with_rows_apart_by(5));
    TRIAL(SOURCE_ORDER, with_rows_apart_by(6));
    TRIAL(EITHER, mark_changes(&(Table){I}, (char *)J, F, 9));
}
