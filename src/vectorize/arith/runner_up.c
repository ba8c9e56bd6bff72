/* Keep the second least of a series with a minimum and a maximum, in place of a test and a blend.
 *
 *     second = x < least ? least : min(second, x)     =>     second = min(second, max(least, x))
 *     least = min(least, x)
 *
 * The two agree as long as least <= second, which holds throughout if it does at the start.
 * Likewise for the second greatest. */
#include "vectorize/passes.h"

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

static bool rewrite(Plan *plan, Inst *second, const Order *order) {
    Inst *next = value_from_latch(second);
    Inst *test = operand(next, 0), *best = operand(next, 1);
    Inst *x = operand(test, operand(test, 0) == best);
    bool is_won_by_x = test->detail == order->beats
                           ? has_operands(test, x, best)
                           : test->detail == order->is_beaten && has_operands(test, best, x);
    if (!is_won_by_x || best->op != OP_PHI || best->block != second->block ||
        value_on_entry(best) != value_on_entry(second) ||
        !picks(value_from_latch(best), order, best, x) ||
        !picks(operand(next, 2), order, second, x))
        return false;
    Builder b = builder_before(plan, next);
    inst_replace(next, build_intrinsic(&b, order->pick, second,
                                       build_intrinsic(&b, order->opposite, best, x, NULL), NULL));
    return true;
}

static bool visit(Plan *plan, const PassContext *context, Inst *phi) {
    (void)context;
    if (phi->op != OP_PHI || !is_header(phi->block) || value_from_latch(phi)->op != OP_SELECT ||
        operand(value_from_latch(phi), 0)->op != OP_ICMP)
        return false;
    for (unsigned i = 0; i < COUNT_OF(orders); i++)
        if (rewrite(plan, phi, &orders[i]))
            return true;
    return false;
}

const Pass pass_runner_up = {.form = FORM_LINEAR, .keeps = PLAN_FLOW, .visit_inst = visit};
