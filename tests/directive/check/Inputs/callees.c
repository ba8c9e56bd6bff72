#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

int tally[4000], calls;
char marks[4000];
jmp_buf way_out;

void count(int bin) {
    tally[bin]++;
}

void pass_on(int i, int back) {
    tally[i] = i;
    marks[i] = (char)tally[i - back];
}

__attribute__((noinline)) void note_call(void) {
    calls++;
}

__attribute__((pure)) int element(const int *array, int i) {
    return array[i];
}

int deep_element(const int *array, int i) {
    return element(array, i);
}

static void fill(int *work, int value) {
    for (int i = 0; i < 8; i++)
        work[i] = value;
}

int with_scratch(int value) {
    int local[8], *heap = malloc(sizeof local);
    fill(local, value);
    fill(heap, value);
    value = element(local, 3) + heap[5];
    free(heap);
    return value;
}

int first_of(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    int first = va_arg(arguments, int);
    va_end(arguments);
    return first;
}

void leave_at(int i, int last) {
    if (i == last)
        longjmp(way_out, 1);
}
