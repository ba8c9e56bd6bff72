/* Compare bytes at the width of the data that the result acts on, where that is free.
 *
 *     loop { c = icmp eq i8 x, u             wx = zext x
 *            n = zext c to i32 }     =>      loop { c = icmp eq i32 wx, (zext u) ... }
 *
 * LLVM narrows every compare that it can, and then each trip has to widen the mask. With `x` from
 * outside the loop and `u` a scalar, widening them instead costs the loop nothing. Nor does it
 * pay to pack a field that was cut out of a word, only to compare it. */
#include "vectorize/pass/pass.h"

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

static bool compare_in_word(Plan *plan, Inst *compare) {
    LLVMTypeRef word = int_type(plan, 32);
    vec_each (value, compare->operands)
        if (!type_is_integer(value->type) || type_bits(plan, value->type) >= 32 ||
            (!is_uniform(value) && (value->op != OP_TRUNC || operand(value, 0)->type != word)))
            return false;
    bool is_signed = compare->detail >= LLVMIntSGT;
    int64_t bits = type_bits(plan, operand(compare, 0)->type);
    Builder b = builder_before(plan, compare);
    vec_each (value, compare->operands) {
        Inst **wide = &compare->operands.items[value_index];
        if (is_uniform(value))
            *wide = build_cast(&b, is_signed ? OP_SEXT : OP_ZEXT, value, word);
        else if (is_signed)
            *wide = build_binary_int(
                &b, OP_ASHR, build_binary_int(&b, OP_SHL, operand(value, 0), 32 - bits), 32 - bits);
        else
            *wide = build_binary_int(&b, OP_AND, operand(value, 0), (1 << bits) - 1);
    }
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    const InstVec *users = plan_find_users(plan->arena, plan);
    bool changed = false;
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts)
        if (inst->op == OP_ICMP && is_varying(inst))
            changed |= compare_in_word(plan, inst) ||
                       (inst->block->region && widen_compare(plan, inst, users[inst->id]));
    return changed;
}

const Pass pass_widen_compares = {
    .form = FORM_SCALAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
