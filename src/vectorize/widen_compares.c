/* Compare bytes at the width of the data that the result acts on, where that is free.
 *
 *     loop { c = icmp eq i8 x, u             wx = zext x
 *            n = zext c to i32 }     =>      loop { c = icmp eq i32 wx, (zext u) ... }
 *
 * LLVM narrows every compare that it can, and then each trip has to widen the mask. With `x` from
 * outside the loop and `u` a scalar, widening them instead costs the loop nothing. */
#include "vectorize/passes.h"

static LLVMTypeRef width_wanted(const Plan *plan, InstVec users) {
    unsigned bits = 0;
    vec_each (user, users) {
        bool takes_mask = user->op == OP_ZEXT || user->op == OP_SEXT || user->op == OP_SELECT;
        if (!takes_mask || (bits && bits != type_bits(plan, user->type)))
            return NULL;
        bits = type_bits(plan, user->type);
    }
    return bits == 16 || bits == 32 || bits == 64 ? int_type(plan, bits) : NULL;
}

static bool widen_compare(Plan *plan, Inst *compare, InstVec users) {
    LLVMTypeRef narrow = operand(compare, 0)->type, wide = width_wanted(plan, users);
    if (!wide || !type_is_integer(narrow) || type_bits(plan, narrow) >= type_bits(plan, wide))
        return false;
    vec_each (value, compare->operands)
        if (!is_uniform(value) && region_contains(compare->block->region, value->block))
            return false;

    Op extension = compare->detail >= LLVMIntSGT ? OP_SEXT : OP_ZEXT;
    vec_each (value, compare->operands) {
        Builder b = is_uniform(value) ? builder_before(plan, compare) : builder_after(plan, value);
        compare->operands.items[value_index] = build_cast(&b, extension, value, wide);
    }
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    const InstVec *users = plan_find_users(plan->arena, plan);
    bool changed = false;
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts)
        if (inst->op == OP_ICMP && is_varying(inst) && inst->block->region)
            changed |= widen_compare(plan, inst, users[inst->id]);
    return changed;
}

const Pass pass_widen_compares = {.name = "widen-compares", .needs_shapes = true, .run = run};
