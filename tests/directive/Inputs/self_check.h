/* For programs that compare each kernel with an unoptimized twin, and exit with 1 if they differ. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define UNOPTIMIZED __attribute__((noinline, optnone))
#define UNFUSED _Pragma("clang fp contract(off)") /* optnone would allow fused multiply-add */

#ifndef MOST_TRIPS
#define MOST_TRIPS 4099
#endif
enum { MAXN = MOST_TRIPS, CAP = MAXN + 40 };
static const int trips[] = {0, 1, 7, 8, 9, 16, 17, 63, MAXN};
static int bad;

#define CHECK(got, want, count)                                                                    \
    for (int k_ = 0; k_ < (count); k_++)                                                           \
        if ((got)[k_] != (want)[k_]) {                                                             \
            printf("n=%d: %s[%d] is %.17g, should be %.17g\n", n, #got, k_, (double)(got)[k_],     \
                   (double)(want)[k_]);                                                            \
            bad = 1;                                                                               \
            break;                                                                                 \
        }

static unsigned below(unsigned limit) {
    static unsigned seed = 441;
    seed = seed * 1664525u + 1013904223u;
    return (seed >> 8) % limit;
}

/* Returns the address where writable memory ends; what follows has protection prot. */
static inline void *fence(int prot) {
    size_t half = 1 << 18;
    char *p = mmap(NULL, 2 * half, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (p == MAP_FAILED || mprotect(p + half, half, prot) != 0) {
        puts("could not map the buffer");
        exit(2);
    }
    return p + half;
}
