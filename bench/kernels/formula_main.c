#include "../harness.h"

struct instruction {
    int operation, column;
    float number;
};

void kernel(int rows, int length, const struct instruction *code, const float *sheet,
            float *result);

enum { COLUMN, NUMBER, ADD, SUBTRACT, MULTIPLY, DIVIDE, ROOT, IF_POSITIVE };
enum { ROWS = 10007, COLUMNS = 4 };

/* (A - B > 0 ? sqrt(A * A + C * C) : 1.5 * D) / (B + 2) - C * D */
static const struct instruction code[] = {
    {COLUMN, 0}, {COLUMN, 1}, {SUBTRACT},    {COLUMN, 0}, {COLUMN, 0},    {MULTIPLY},
    {COLUMN, 2}, {COLUMN, 2}, {MULTIPLY},    {ADD},       {ROOT},         {NUMBER, 0, 1.5f},
    {COLUMN, 3}, {MULTIPLY},  {IF_POSITIVE}, {COLUMN, 1}, {NUMBER, 0, 2}, {ADD},
    {DIVIDE},    {COLUMN, 2}, {COLUMN, 3},   {MULTIPLY},  {SUBTRACT},
};
static float *sheet, *result;

static void call(void) {
    kernel(ROWS, sizeof code / sizeof *code, code, sheet, result);
}

int main(int argc, char **argv) {
    sheet = random_floats(COLUMNS * ROWS, -1, 1);
    result = allocate(ROWS, sizeof *result);
    return run(argc, argv, call, (struct result){'f', result, ROWS, .abs = 1e-6});
}
