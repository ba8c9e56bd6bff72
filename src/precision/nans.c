/* Find the tests for a NaN or an infinity, which no fixed-point number can pass. */
#include "precision/flow.h"

/* Whether two operands spell the same thing, as those of x != x and a[i] != a[i] do. */
static bool is_same_expression(const Node *a, const Node *b, unsigned depth) {
    if (a == b)
        return true;
    if (depth == 0 || a->op != b->op || a->opcode != b->opcode || a->number != b->number ||
        a->use_count != b->use_count || a->op == OP_OPAQUE || a->op == OP_INERT ||
        a->op == OP_PHI || a->op == OP_CALL || a->op == OP_ALLOCATE ||
        (a->op == OP_ADDRESS && a->ir != b->ir))
        return false;
    for (unsigned i = 0; i < a->use_count; i++)
        if (!is_same_expression(operand(a, i), operand(b, i), depth - 1))
            return false;
    return true;
}

static bool is_infinity(const Node *node) {
    return node->op == OP_CONSTANT && isinf(node->number);
}

static bool tests_nan(const Node *node) {
    enum { MAX_DEPTH = 8 };
    if (node->op == OP_OPAQUE && node->block)
        return is_one_of(callee_name(node->ir), "llvm.is.fpclass.* isnan* __isnan* isinf* __isinf* "
                                                "finite* __finite* __fpclassify*");
    if (node->op != OP_COMPARE)
        return false;
    const Node *a = operand(node, 0), *b = operand(node, 1);
    return node->opcode == LLVMRealORD || node->opcode == LLVMRealUNO || is_infinity(a) ||
           is_infinity(b) || is_same_expression(a, b, MAX_DEPTH);
}

void find_nan_tests(Program *program) {
    vec_each (node, program->nodes)
        node->tests_nan = tests_nan(node);
}
