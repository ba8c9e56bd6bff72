/* Find the tests for a NaN or an infinity, which no fixed-point number can pass. */
#include "precision/prepare/prepare.h"
#include "precision/program/flow.h"

static bool is_infinity(const Node *node) {
    return node->op == OP_CONSTANT && isinf(node->number);
}

static bool tests_nan(const Node *node) {
    if (node->op == OP_OPAQUE && node->block)
        return is_one_of(callee_name(node->ir), "llvm.is.fpclass.* isnan* __isnan* isinf* __isinf* "
                                                "finite* __finite* __fpclassify*");
    if (node->op != OP_COMPARE)
        return false;
    const Node *a = operand(node, 0), *b = operand(node, 1);
    return node->opcode == LLVMRealORD || node->opcode == LLVMRealUNO || is_infinity(a) ||
           is_infinity(b) || is_same_expression(a, b);
}

void find_nan_tests(Program *program) {
    vec_each (node, program->nodes)
        node->tests_nan = tests_nan(node);
}
