// A store through a restrict pointer is there to see after a longjmp, though a later one would have
// overwritten it.
// RUN: %compare
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

static jmp_buf way_out;
static volatile int failing;

__attribute__((noinline)) static void check(int step) {
    if (step == failing)
        longjmp(way_out, 1);
}

__attribute__((noinline)) void straight(int *restrict status) {
    *status = 1;
    check(1);
    memset(status, 2, 4 * sizeof *status);
    check(2);
    memset(status, 3, 4 * sizeof *status);
}

static inline void step(int *restrict status, const int *restrict input, int i) {
    *status = *input + 4;
    if (i > 1)
        check(i + *input);
    *status = i;
}

__attribute__((noinline)) void inlined(int *status) {
    for (int i = 0; i < 9; i++)
        step(status, status + 3, i);
}

int main(void) {
    static int status[4], which;
    static void (*const functions[])(int *) = {straight, inlined};
    for (which = 0; which < 2; which++) {
        for (failing = 1; failing < 4; failing++) {
            memset(status, 0, sizeof status);
            if (!setjmp(way_out))
                functions[which](status);
            printf("%x %x\n", status[0], status[3]);
        }
    }
}
