/* A spreadsheet's formula, as code for a stack machine, worked out on every row.
 * Kind: a switch that all lanes agree on; a private array with a uniform subscript. */
#include <math.h>

enum { COLUMN, NUMBER, ADD, SUBTRACT, MULTIPLY, DIVIDE, ROOT, IF_POSITIVE };

struct instruction {
    int operation, column;
    float number;
};

void kernel(int rows, int length, const struct instruction *restrict code,
            const float *restrict sheet, float *restrict result) {
#pragma omp simd
    for (int row = 0; row < rows; row++) {
        float stack[16];
        int top = -1;
        for (int pc = 0; pc < length; pc++) {
            switch (code[pc].operation) {
            case COLUMN:
                stack[++top] = sheet[code[pc].column * rows + row];
                break;
            case NUMBER:
                stack[++top] = code[pc].number;
                break;
            case ADD:
                top--;
                stack[top] += stack[top + 1];
                break;
            case SUBTRACT:
                top--;
                stack[top] -= stack[top + 1];
                break;
            case MULTIPLY:
                top--;
                stack[top] *= stack[top + 1];
                break;
            case DIVIDE:
                top--;
                stack[top] /= stack[top + 1];
                break;
            case ROOT:
                stack[top] = sqrtf(stack[top]);
                break;
            case IF_POSITIVE:
                top -= 2;
                stack[top] = stack[top] > 0.0f ? stack[top + 1] : stack[top + 2];
                break;
            }
        }
        result[row] = stack[0];
    }
}
