/* Fuse a product into both of the sums that use it, where contraction is allowed.
 *
 *     p = x * x                      size = fma x, x, q
 *     size = p + q           =>      next = fma x, x, -q
 *     next = p - q
 *
 * LLVM fuses only a product with one user. Squaring a complex number has this shape. */
#include "vectorize/arith/peepholes.h"

static bool may_contract(const Inst *inst) {
    return inst->fast_math & LLVMFastMathAllowContract;
}

/* A sum whose other operand is a product of its own is fused with that one anyway. */
static bool can_take_in(const InstVec *users, const Inst *sum, const Inst *product) {
    if (!sum->block || (sum->op != OP_FADD && sum->op != OP_FSUB) || !may_contract(sum) ||
        sum->block->region != product->block->region)
        return false;
    const Inst *other = operand(sum, operand(sum, 0) == product);
    return other != product && (other->op != OP_FMUL || users[other->id].count > 1);
}

static void take_in(Plan *plan, Inst *sum, const Inst *product) {
    Builder b = builder_before(plan, sum);
    bool is_first = operand(sum, 0) == product;
    Inst *factor = operand(product, 0), *addend = operand(sum, is_first);
    Inst **negated = is_first ? &addend : &factor;
    if (sum->op == OP_FSUB)
        *negated = build_inst(&b, OP_FNEG, sum->type, *negated, NULL, NULL);
    Inst *fused = build_intrinsic(&b, "llvm.fmuladd", factor, operand(product, 1), addend);
    fused->fast_math = sum->fast_math & product->fast_math;
    inst_replace(sum, fused);
}

Inst *fuse_into_both_sums(Builder *b, Inst *product, const InstVec *users) {
    InstVec sums = users[product->id];
    if (!b->plan->machine.has_multiply_add || !may_contract(product) || sums.count != 2 ||
        !can_take_in(users, sums.items[0], product) || !can_take_in(users, sums.items[1], product))
        return NULL;
    vec_each (sum, sums)
        take_in(b->plan, sum, product);
    return product;
}
