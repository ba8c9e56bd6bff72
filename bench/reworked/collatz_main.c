#include "../harness.h"

void kernel(int n, const uint32_t *start, int *length);

enum { N = 10007, LIMIT = 100000 };
static uint32_t *start;
static int *length;

static void call(void) {
    kernel(N, start, length);
}

int main(int argc, char **argv) {
    start = (uint32_t *)random_ints(N, 1, LIMIT);
    length = allocate(N, sizeof *length);
    return run(argc, argv, call, (struct result){'i', length, N});
}
