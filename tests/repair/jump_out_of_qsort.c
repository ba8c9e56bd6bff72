// A store through restrict is made before a function of the library calls back, and is left.
// RUN: clang -O0 %s -o %t.plain && %t.plain > %t.want
// RUN: %weftcc -O2 %s -o %t && %t | diff - %t.want
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
static jmp_buf escape;
int status, keys[4];
static int compare(const void *a, const void *b) {
    longjmp(escape, 1);
}
__attribute__((noinline)) void sort(int *restrict state) {
    *state = 1;
    qsort(keys, 4, sizeof(int), compare);
    *state = 2;
}
int main(void) {
    if (!setjmp(escape))
        sort(&status);
    printf("%d\n", status);
}
