#include "../harness.h"

void kernel(int n, const int *first, const int *second, const int *third, int *ways);

enum { N = 20011 };
static int *first, *second, *third, *ways;

static void call(void) {
    kernel(N, first, second, third, ways);
}

int main(int argc, char **argv) {
    first = random_ints(N, 0, 512);
    second = random_ints(N, 0, 512);
    third = random_ints(N, 0, 512);
    ways = allocate(N, sizeof *ways);
    return run(argc, argv, call, (struct result){'i', ways, N});
}
