/* Keep the second least of a series with a minimum and a maximum, in place of a test and a blend.
 *
 *     second = x < least ? least : min(second, x)     =>     second = min(second, max(least, x))
 *     least = min(least, x)
 *
 * The two agree as long as least <= second, which holds throughout if it does at the start.
 * Likewise for the second greatest. */
#include "plan/flow.h"
#include "vectorize/arith/peepholes.h"

typedef struct {
    const char *pick, *opposite;
    LLVMIntPredicate beats, is_beaten;
} Order;

static const Order orders[] = {
    {"llvm.smin", "llvm.smax", LLVMIntSLT, LLVMIntSGT},
    {"llvm.smax", "llvm.smin", LLVMIntSGT, LLVMIntSLT},
    {"llvm.umin", "llvm.umax", LLVMIntULT, LLVMIntUGT},
    {"llvm.umax", "llvm.umin", LLVMIntUGT, LLVMIntULT},
};

static bool has_operands(const Inst *inst, const Inst *a, const Inst *b) {
    return operand(inst, 0) == a && operand(inst, 1) == b;
}

static bool picks(const Inst *inst, const Order *order, const Inst *a, const Inst *b) {
    return is_intrinsic(inst, order->pick) &&
           (has_operands(inst, a, b) || has_operands(inst, b, a));
}

static Inst *rewrite(Builder *b, const Inst *next, const Order *order) {
    Inst *test = operand(next, 0), *best = operand(next, 1), *lesser = operand(next, 2);
    Inst *x = operand(test, operand(test, 0) == best);
    bool is_won_by_x = test->detail == order->beats
                           ? has_operands(test, x, best)
                           : test->detail == order->is_beaten && has_operands(test, best, x);
    if (!is_won_by_x || !is_intrinsic(lesser, order->pick))
        return NULL;
    Inst *second = operand(lesser, operand(lesser, 0) == x);
    if (second->op != OP_PHI || second->block != best->block || value_from_latch(second) != next ||
        value_on_entry(best) != value_on_entry(second) ||
        !picks(value_from_latch(best), order, best, x) || !picks(lesser, order, second, x))
        return NULL;
    return build_intrinsic(b, order->pick, second,
                           build_intrinsic(b, order->opposite, best, x, NULL), NULL);
}

Inst *keep_runner_up(Builder *b, Inst *next, const InstVec *users) {
    (void)users;
    const Inst *best = operand(next, 1);
    if (operand(next, 0)->op != OP_ICMP || best->op != OP_PHI || !is_header(best->block) ||
        next->block->region != best->block->region)
        return NULL;
    Inst *result = NULL;
    for (unsigned i = 0; !result && i < COUNT_OF(orders); i++)
        result = rewrite(b, next, &orders[i]);
    return result;
}
