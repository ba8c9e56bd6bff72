/* A program whose branches defy common sense: its pointers are null and its errors frequent. */
#include <stdio.h>
#include <stdlib.h>

static unsigned errors;

__attribute__((noinline)) void report_error(const char *message) {
    errors += (unsigned char)*message;
}

__attribute__((noinline)) int look_up(const int *entry) {
    if (!entry) {
        report_error("no such entry");
        return -1;
    }
    return *entry * 3;
}

__attribute__((noinline)) void dispatch(int kind) {
    switch (kind) {
    case 1:
        errors ^= 5;
        break;
    case 2:
    case 3:
        errors *= 3;
        break;
    case 9:
        report_error("bad kind");
        break;
    }
}

void never_called(int number) {
    if (number > 7)
        puts("large");
}

int main(void) {
    int sum = 0;
    for (int i = 0; i < 1000; i++) {
        sum += look_up(i % 20 ? NULL : &i);
        dispatch(i % 10 ? 9 : 2);
    }
#ifdef EDITED
    if (getenv("VERBOSE"))
        puts("done");
#endif
    printf("%d %u\n", sum, errors);
    return 0;
}
