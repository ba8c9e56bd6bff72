// Lanes get copies of scratch that each iteration writes before it reads, and the original is left
// as the source leaves it. Each near miss breaks one thing that this assumes.
// DEFINE: %{flags} = -ffp-contract=off -Rpass=weft-vectorize -fno-caret-diagnostics
// RUN: clang -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 -fweft-lanes=4 %{flags} %s -o %t 2> %t.remarks && %t | diff - %t.want
// RUN: FileCheck %s --implicit-check-not='outer loop' < %t.remarks
// RUN: %release_bin/weftcc -O3 %{flags} %s -o %t 2> /dev/null && %t | diff - %t.want
//
// With no memory to be had, the source's loop runs. The lanes did ask for some.
// RUN: %release_bin/weftcc -O2 -fweft-lanes=4 -ffp-contract=off %s -c -o %t.o
// RUN: clang %t.o %S/Inputs/no_memory.c -Wl,--wrap=mmap -o %t && %t 2> %t.asked | diff - %t.want
// RUN: grep -q mmap %t.asked
#include <stdio.h>
#include <string.h>

enum { MOST_LINES = 37, LONGEST = 45, CELLS = MOST_LINES * (LONGEST + 2) };

static float in[CELLS], out[CELLS], work[4 * LONGEST], few[24], blocks[LONGEST][9];
static int counts[16];

#define KERNEL(name) __attribute__((noinline)) void name(int m, int n, float *d, float *s)
#define LINES for (int l = 0; l < m; l++)
#define AT(k) [(k) * m + l]
#define SUBSTITUTE(element)                                                                        \
    for (int k = n - 1; k >= 0; k--)                                                               \
    d AT(k) = d AT(k + 1) * 0.5f + (element)

KERNEL(recurrence) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        s[0] = in AT(0);
        for (int k = 1; k < n; k++)
            s[k] = 1 / (3 + in AT(k) - s[k - 1]);
        SUBSTITUTE(s[k]);
    }
}

KERNEL(backward_in_global) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        few[23] = 1;
        for (int k = 22; k >= 2; k--)
            few[k] = few[k + 1] * 0.25f + in AT(k);
        for (int k = 2; k < 24; k++)
            d AT(k) = d AT(k - 1) * 0.5f + few[k];
    }
}

KERNEL(edges_and_interior) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        s[0] = s[n + 1] = in AT(0);
        for (int k = 1; k <= n; k++)
            s[k] = in AT(k) * 3;
        SUBSTITUTE(s[k] - s[k + 2]);
    }
}

// The rows have room to spare, and their fields are filled by different loops.
KERNEL(rows) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        for (int k = 0; k < n; k++)
            blocks[k][1] = in AT(k), blocks[k][2] = in AT(k + 1);
        for (int k = 0; k < n; k++)
            blocks[k][3] = blocks[k][1] / (2 + blocks[k][2]);
        SUBSTITUTE(blocks[k][3] + blocks[k][2]);
    }
}

// The last iteration need not be among those that write.
KERNEL(some_lines) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        if (in AT(0) < 0.6f)
            continue;
        for (int k = 0; k < n; k++)
            s[k] = in AT(k) + 1;
        SUBSTITUTE(s[k]);
    }
}

// An earlier lane writes an element after the last one has.
KERNEL(cleared_then_changed) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        memset(counts, 0, sizeof counts);
        for (int k = 0; k < n; k++)
            counts[(int)(in AT(k) * 40) & 15] += k;
        SUBSTITUTE(counts[k & 15]);
    }
}

// That it reads no more than it has written is checked at run time.
KERNEL(other_length) {
    int filled = (int)(in[m] * LONGEST);
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        for (int k = 0; k < filled; k++)
            s[k] = in AT(k) + 1;
        SUBSTITUTE(s[k]);
    }
}

KERNEL(under_flag) {
    int is_wanted = in[n] > 0.4f;
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        for (int k = 0; is_wanted && k < 20; k++)
            few[k] = in AT(k) + 1;
        SUBSTITUTE(in AT(k));
        for (int k = 19; is_wanted && k >= 0; k--)
            d AT(k) = d AT(k + 1) * 0.5f + few[k];
    }
}

// An array of one iteration's own is borrowed too, if the stack has no room for its copies.
KERNEL(large_local) {
    // CHECK: :[[@LINE+1]]:{{.*}} vectorized outer loop
    LINES {
        float own[5000];
        for (int k = 0; k < n; k++)
            own[100 * k] = in AT(k) + 1;
        SUBSTITUTE(own[100 * k]);
    }
}

KERNEL(under_other_flag) {
    int fills = in[n] > 0.4f, uses = in[n + 1] > 0.3f;
    LINES {
        for (int k = 0; fills && k < n; k++)
            s[k] = in AT(k) + 1;
        if (uses)
            SUBSTITUTE(s[k]);
        if (!fills)
            s[0] += d AT(0);
    }
}

KERNEL(first_is_unset) {
    LINES {
        for (int k = 1; k <= n; k++)
            s[k] = s[k - 1] * 0.5f + in AT(k);
        SUBSTITUTE(s[k + 1]);
        s[0] = d AT(0);
    }
}

KERNEL(reads_ahead) {
    LINES {
        s[0] = 1;
        for (int k = 1; k < n; k++)
            s[k] = s[k + 1] * 0.5f + in AT(k);
        SUBSTITUTE(s[k]);
    }
}

KERNEL(writes_at_times) {
    LINES {
        for (int k = 0; k < n; k++)
            if (in AT(k) > 0.3f)
                s[k] = in AT(k);
        SUBSTITUTE(s[k]);
    }
}

KERNEL(writes_every_other) {
    LINES {
        for (int k = 0; k < n; k++)
            s[2 * k] = in AT(k);
        SUBSTITUTE(s[k]);
        s[1] = d AT(0);
    }
}

KERNEL(stops_short) {
    LINES {
        for (int k = 0; k < n && in AT(k) > 0.1f; k++)
            s[k] = in AT(k);
        SUBSTITUTE(s[k]);
    }
}

// Nothing stale is read, but the last iteration does not write all that others do.
KERNEL(leaves_more) {
    LINES {
        for (int k = 0; k < n + m - l; k++)
            s[k] = in AT(k % 8);
        SUBSTITUTE(s[k]);
    }
}

static unsigned hash(unsigned sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + ((const unsigned char *)bytes)[i];
    return sum;
}

static void run(void (*kernel)(int, int, float *, float *), int m, int n, float *s) {
    for (int i = 0; i < CELLS; i++)
        in[i] = (float)((i + m) * 7919 % 101) / 101, out[i] = (float)(i % 13);
    for (int i = 0; i < 4 * LONGEST; i++)
        work[i] = blocks[i / 9][i % 9] = few[i % 24] = (float)-i;
    kernel(m, n, out, s);
    unsigned sum = hash(hash(hash(0, in, sizeof in), out, sizeof out), work, sizeof work);
    sum = hash(hash(hash(sum, few, sizeof few), blocks, sizeof blocks), counts, sizeof counts);
    printf("%d %d %x\n", m, n, sum);
}

int main(void) {
    static void (*const kernels[])(int, int, float *, float *) = {
        recurrence,  backward_in_global,   edges_and_interior, rows,
        some_lines,  cleared_then_changed, other_length,       first_is_unset,
        reads_ahead, writes_at_times,      writes_every_other, stops_short,
        leaves_more, under_flag,           large_local,        under_other_flag};
    static const int lines[] = {0, 1, 4, 7, 16, 32, MOST_LINES}, lengths[] = {0, 1, 2, 9, LONGEST};
    // The scratch may lie in the input or the output.
    float *const places[] = {work, out + 30, in + 3};
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++)
        for (size_t m = 0; m < sizeof lines / sizeof *lines; m++)
            for (size_t n = 0; n < sizeof lengths / sizeof *lengths; n++)
                for (size_t p = 0; p < sizeof places / sizeof *places; p++)
                    run(kernels[k], lines[m], lengths[n], places[p]);
}
