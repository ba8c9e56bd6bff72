#include "../harness.h"

void kernel(int columns, int levels, const double *mixing, const double *before, double *after);

enum { COLUMNS = 362, LEVELS = 47, N = COLUMNS * LEVELS };
static double *mixing, *before, *after;

static void call(void) {
    kernel(COLUMNS, LEVELS, mixing, before, after);
}

int main(int argc, char **argv) {
    mixing = random_doubles(N, 0.1, 2);
    before = random_doubles(N, 220, 300);
    after = allocate(N, sizeof *after);
    return run(argc, argv, call, (struct result){'d', after, N, .rel = 1e-12});
}
