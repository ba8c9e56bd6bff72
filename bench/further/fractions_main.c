#include "../harness.h"

void kernel(int n, const int *numerator, const int *denominator, int *reduced);

enum { N = 20011 };
static int *numerator, *denominator, *reduced;

static void call(void) {
    kernel(N, numerator, denominator, reduced);
}

int main(int argc, char **argv) {
    numerator = random_ints(N, 1, 5000000);
    denominator = random_ints(N, 1, 5000000);
    for (int i = 0; i < N; i++) {
        int common = (int)random_in(1, 400);
        numerator[i] *= common;
        denominator[i] *= common;
    }
    reduced = allocate(2 * N, sizeof *reduced);
    return run(argc, argv, call, (struct result){'i', reduced, 2 * N});
}
