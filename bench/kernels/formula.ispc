// ISPC twin of formula.c. The top of the stack stays in a register.
enum Operation { COLUMN, NUMBER, ADD, SUBTRACT, MULTIPLY, DIVIDE, ROOT, IF_POSITIVE };

struct Instruction {
  int operation, column;
  float number;
};

export void kernel(uniform int rows, uniform int length, const uniform Instruction code[],
                   const uniform float sheet[], uniform float result[]) {
  foreach (row = 0 ... rows) {
    float stack[16], top = 0.0f;
    varying float *uniform below = stack;
    for (uniform int pc = 0; pc < length; pc++) {
      switch (code[pc].operation) {
      case COLUMN: *below++ = top; top = sheet[code[pc].column * rows + row]; break;
      case NUMBER: *below++ = top; top = code[pc].number; break;
      case ADD: top = *--below + top; break;
      case SUBTRACT: top = *--below - top; break;
      case MULTIPLY: top = *--below * top; break;
      case DIVIDE: top = *--below / top; break;
      case ROOT: top = sqrt(top); break;
      case IF_POSITIVE: below -= 2; top = select(below[0] > 0.0f, below[1], top); break;
      }
    }
    result[row] = top;
  }
}
