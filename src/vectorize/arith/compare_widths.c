/* Compare bytes at the width of the data that the result acts on, where that is free.
 *
 *     loop { c = icmp eq i8 x, u             wx = zext x
 *            n = zext c to i32 }     =>      loop { c = icmp eq i32 wx, (zext u) ... }
 *
 * LLVM narrows every compare that it can, and then each trip has to widen the mask. With `x` from
 * outside the loop and `u` a scalar, widening them instead costs the loop nothing. Nor does it
 * pay to pack a field that was cut out of a word, only to compare it. */
#include "plan/flow.h"
#include "vectorize/arith/peepholes.h"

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

Inst *compare_as_used(Builder *b, Inst *compare, const InstVec *users) {
    Plan *plan = b->plan;
    LLVMTypeRef narrow = operand(compare, 0)->type, wide = width_wanted(plan, users[compare->id]);
    if (!compare->block->region || !wide || !type_is_integer(narrow) ||
        type_bits(plan, narrow) >= type_bits(plan, wide))
        return NULL;
    vec_each (value, compare->operands)
        if (!is_uniform(value) && region_contains(compare->block->region, value->block))
            return NULL;

    Op extension = is_signed_order(compare->detail) ? OP_SEXT : OP_ZEXT;
    vec_each (value, compare->operands) {
        Builder at = is_uniform(value) ? *b : builder_after(plan, value);
        compare->operands.items[value_index] = build_cast(&at, extension, value, wide);
    }
    return compare;
}

Inst *compare_in_word(Builder *b, Inst *compare, const InstVec *users) {
    (void)users;
    Plan *plan = b->plan;
    LLVMTypeRef word = int_type(plan, 32);
    vec_each (value, compare->operands)
        if (!type_is_integer(value->type) || type_bits(plan, value->type) >= 32 ||
            (!is_uniform(value) && (value->op != OP_TRUNC || operand(value, 0)->type != word)))
            return NULL;
    bool is_signed = is_signed_order(compare->detail);
    int64_t bits = type_bits(plan, operand(compare, 0)->type);
    vec_each (value, compare->operands) {
        Inst **wide = &compare->operands.items[value_index];
        if (is_uniform(value))
            *wide = build_cast(b, is_signed ? OP_SEXT : OP_ZEXT, value, word);
        else if (is_signed)
            *wide = build_binary_int(
                b, OP_ASHR, build_binary_int(b, OP_SHL, operand(value, 0), 32 - bits), 32 - bits);
        else
            *wide = build_binary_int(b, OP_AND, operand(value, 0), (1 << bits) - 1);
    }
    return compare;
}
