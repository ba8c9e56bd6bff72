// Stores that do change what was loaded ahead: the data, the bound, an index, a pointer.
// RUN: %check_c
#include "Inputs/data.h"

#include <errno.h>
#include <math.h>

COUNTER keep(const int *x, int n, int *kept) {
    int count = 0;
    // split: queue
    for (int i = 0; i < n; i++)
        if (x[i] >= 100)
            kept[count++] = x[i] - 13;
    return count;
}

// The store comes first, and may be to this iteration's own element.
COUNTER reread(int *x, int n, int *kept) {
    int count = 0, sum = 0;
    // split: queue
    for (int i = 0; i < n; i++) {
        if (x[i] >= 100)
            kept[count++] = 1;
        sum += x[i];
    }
    return sum;
}

COUNTER bound_in_memory(const float *x, const int *n, int *kept) {
    int count = 0;
    // split: queue
    for (int i = 0; i < *n; i++)
        if (x[i] >= 100)
            kept[count++] = i;
    return count;
}

// The list is its own worklist, and what lies ahead in it is no index yet.
COUNTER spread(const float *x, const int *list, int n, int *kept) {
    int count = 0;
    // split: queue
    for (int i = 0; i < n; i++)
        if (x[list[i]] * x[list[i]] + 1 >= 2)
            kept[count++] = list[i] / 2;
    return count;
}

COUNTER ring(const int *x, int n, int *kept, unsigned count) {
    // split: queue
    for (int i = 0; i < n; i++)
        if (x[i] >= 100)
            kept[(int)count++] = 7;
    return (int)count;
}

// This counter has no bounded step, so nothing can stop short of its limit.
COUNTER leap(const int *x, int n, int *kept, int room) {
    int count = 0;
    for (int i = 0; i < n; i++) {
        if (x[i] >= 100) {
            kept[count] = i;
            count += i & 1 ? x[i] & 1 : 0;
            if (++count >= room)
                break;
        }
    }
    return count;
}

typedef struct {
    int count, *items;
} List;

KERNEL append(const int *x, int n, List *list) {
    // split: queue
    for (int i = 0; i < n; i++)
        if (x[i] >= 100)
            list->items[list->count++] = x[i] - 13;
}

KERNEL deposit(const float *x, int n, float width, float *bins) {
    // split: batch
    for (int i = 0; i < n; i++)
        bins[(int)(sqrtf(x[i]) / width) & 63] += 2;
}

int main(void) {
    EACH_CASE(n, share) {
        for (int gap = -40; gap <= 40; gap += gap > -2 && gap < 2 ? 1 : 19) {
            MAKE(int, a, n + 80, share)
            printf("%d\n", keep(a + 40, n, a + 40 + gap));
            printf("%d\n", reread(a + 40, n, a + 40 + gap));
            SHOW("keep", a, n + 80);
            MAKE(int, b, n + 80, share)
            List list = {0, b + 40 + gap};
            append(b + 40, n, &list);
            SHOW("append", b, n + 80);
        }
        // The third hit sets the bound to its own index, and the array ends there.
        MAKE(float, x, n, 0)
        if (n > 8) {
            x[1] = x[4] = x[n - 1] = 100;
            int cells[4] = {0, 0, 1 << 30, 0};
            printf("%d\n", bound_in_memory(x, cells + 2, cells));

            MAKE(float, hot, n, 1000)
            ROOM(int, list, n + 1);
            for (int i = 0; i <= n; i++)
                list[i] = i == 0 ? n - 1 : 1 << 30;
            SHOW("spread", list, spread(hot, list, n, list + 1));
        }
        MAKE(int, c, n + 20, share)
        printf("%d\n", ring(c, n, c + 20, -5u));
        printf("%d\n", leap(c, n, c + 20, n));
        SHOW("ring", c, n + 20);

        // Each element is made positive before its root is taken.
        MAKE(float, roots, n + 64, 0)
        for (int i = 0; i < n; i++)
            roots[i] = i == 5 ? -1 : 25;
        errno = 0;
        deposit(roots, n, 1, roots);
        printf("errno %d\n", errno);
        SHOW("deposit", roots, n + 64);
    }
}
