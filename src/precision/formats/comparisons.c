/* Comparisons that ask less of a format than they seem to. */
#include "precision/formats/grain.h"

#include <float.h>

static bool is_same_number(Node *a, Node *b) {
    a = stripped_of_copies(a);
    b = stripped_of_copies(b);
    return a == b || (a->op == OP_CONSTANT && b->op == OP_CONSTANT && a->number == b->number);
}

/* Whether an arm of a select equals both sides of the comparison when they equal each other. */
static bool meets_at_tie(const Node *compare, Node *arm) {
    Node *a = operand(compare, 0), *b = operand(compare, 1);
    if (is_same_number(arm, a) || is_same_number(arm, b))
        return true;
    arm = stripped_of_copies(arm);
    bool is_zero = b->op == OP_CONSTANT && b->number == 0;
    return is_zero && (arm->op == OP_NEGATE || arm->op == OP_MULTIPLY) &&
           (is_same_number(operand(arm, 0), a) ||
            is_same_number(operand(arm, arm->use_count - 1), a));
}

/* A minimum, a maximum or an absolute value is hardly changed if rounding turns its comparison. */
bool is_continuous(const Node *compare) {
    bool is = compare->op == OP_COMPARE && !compare->tests_nan;
    vec_each (user, compare->users)
        is = is && user->op == OP_SELECT && user->is_real &&
             meets_at_tie(compare, operand(user, 1)) && meets_at_tie(compare, operand(user, 2));
    return is;
}

bool tests_for_denormal(const Node *compare) {
    const Node *limit = operand(compare, 1);
    return (compare->opcode & LLVMRealORD) == LLVMRealOLT && limit->op == OP_CONSTANT &&
           limit->number > 0 && limit->number <= FLT_MIN;
}
