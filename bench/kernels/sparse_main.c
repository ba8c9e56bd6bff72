#include "../harness.h"

void kernel(int rows, const int *row_start, const int *column, const float *value, const float *x,
            float *y);

enum { ROWS = 60001, BAND = 500 };
static int *row_start, *column;
static float *value, *x, *y;

static void call(void) {
    kernel(ROWS, row_start, column, value, x, y);
}

int main(int argc, char **argv) {
    row_start = random_ints(ROWS + 1, 3, 12);
    row_start[0] = 0;
    for (int row = 0; row < ROWS; row++)
        row_start[row + 1] += row_start[row];
    column = random_ints(row_start[ROWS], 0, BAND);
    for (int row = 0; row < ROWS; row++)
        for (int k = row_start[row]; k < row_start[row + 1]; k++)
            column[k] = (column[k] + row) % ROWS;
    value = random_floats(row_start[ROWS], -1, 1);
    x = random_floats(ROWS, -1, 1);
    y = allocate(ROWS, sizeof *y);
    return run(argc, argv, call, (struct result){'f', y, ROWS, .abs = 2e-6});
}
