#include "../harness.h"

void kernel(int n, int points, const float *grid, const float *table, const float *energy,
            float *section);

enum { N = 20011, POINTS = 3000 };
static float *grid, *table, *energy, *section;

static void call(void) {
    kernel(N, POINTS, grid, table, energy, section);
}

int main(int argc, char **argv) {
    grid = random_floats(POINTS, 0.1, 1);
    for (int k = 1; k < POINTS; k++)
        grid[k] += grid[k - 1];
    table = random_floats(POINTS, 1, 20);
    energy = random_floats(N, grid[0], grid[POINTS - 1] - 0.01);
    section = allocate(N, sizeof *section);
    return run(argc, argv, call, (struct result){'f', section, N, .rel = 1e-5});
}
