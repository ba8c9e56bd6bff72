// A rare call may change the data, the bound or the array, and may never return.
// RUN: %check_c
#include "Inputs/data.h"

#include <setjmp.h>

static jmp_buf escape;
static struct {
    int *x, n, limit;
} scan;
static unsigned history;
static void (*volatile react)(int i);

static void note(int i) {
    history = history * 31 + (unsigned)i;
}

static void plant(int i) {
    note(i);
    if (i + 5 < scan.n)
        scan.x[i + 5] ^= 64;
}

static void raise_limit(int i) {
    note(i);
    scan.limit += i % 3;
}

static void shorten(int i) {
    note(i);
    scan.n = scan.n - 40 > i ? scan.n - 40 : i;
}

static void leave(int i) {
    note(i);
    longjmp(escape, 1);
}

KERNEL watch(void) {
    // split: skip
    for (int i = 0; i < scan.n; i++)
        if (scan.x[i] >= scan.limit)
            react(i);
}

COUNTER scale(const int *x, long n, float *y) {
    int calls = 0;
    // split: skip
    for (long i = 0; i < n; i++) {
        y[i] = (float)x[i] / 3;
        if (x[i] >= 100) {
            react((int)i);
            calls++;
        }
    }
    return calls;
}

COUNTER invert(const int *x, long n, int *y) {
    // split: skip
    for (long i = 0; i < n; i++) {
        if (x[i] >= 100)
            return (int)i;
        y[i] = (int)(9999 / (x[i] + 50.0f));
    }
    return -1;
}

KERNEL keep_best(const int *x, int n, int *best) {
    int worst = best[7];
    // split: skip
    for (int i = 0; i < n; i++) {
        if (x[i] <= worst)
            continue;
        int place = 7;
        for (; place > 0 && best[place - 1] < x[i]; place--)
            best[place] = best[place - 1];
        best[place] = x[i];
        worst = best[7];
    }
}

int main(void) {
    static void (*const reactions[])(int) = {note, plant, raise_limit, shorten};
    EACH_CASE(n, share) {
        for (int kind = 0; kind < 4; kind++) {
            MAKE(int, x, n, share)
            ROOM(float, y, n);
            react = reactions[kind];
            scan.x = x, scan.n = n, scan.limit = 100;
            watch();
            scan.n = n;
            printf("%d\n", scale(x, n, y));
            printf("%u\n", history);
            SHOW("scale", y, n);
        }
        for (int gap = -2; gap <= 2; gap++) {
            MAKE(int, x, n + 4, share / 500)
            printf("%d\n", invert(x + 2, n, x + 2 + gap));
            SHOW("invert", x, n + 4);
        }
        MAKE(int, scores, n + 8, share)
        keep_best(scores, n, scores + n / 2);
        SHOW("keep_best", scores, n + 8);
        if (n == 0)
            continue;

        // Both arrays end with the iteration that leaves.
        MAKE(int, x, n, 0)
        ROOM(float, y, n);
        ROOM(int, z, n - 1);
        x[n - 1] = 100;
        printf("%d\n", invert(x, 1L << 40, z));
        react = leave;
        scan.x = x, scan.n = 1 << 30, scan.limit = 100;
        if (!setjmp(escape))
            watch();
        if (!setjmp(escape))
            scale(x, 1L << 40, y);
        printf("%u\n", history);
        SHOW("left", y, n), SHOW("returned", z, n - 1);
    }
}
