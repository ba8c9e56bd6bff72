/* Do in 32-bit lanes what LLVM widened to 64 bits for the sake of scalar addressing.
 *
 *     icmp eq i64 j, i     =>     icmp eq i32 (trunc j), (trunc i)
 *
 * This halves the registers, and gives masks the width of the data. It applies to compares and
 * conversions whose operands are known to fit, and to all that only feeds a truncation. */
#include "vectorize/analysis/cache.h"
#include "vectorize/analysis/ranges.h"
#include "vectorize/pass/pass.h"

typedef struct {
    Plan *plan;
    Map twins;      /* a wide value to its low 32 bits */
    Map stays_wide; /* values whose upper half is needed, so that a twin would be extra work */
} Narrower;

static bool commutes_with_truncation(const Inst *inst) {
    Op op = inst->op;
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_AND || op == OP_OR ||
           op == OP_XOR || op == OP_SELECT || op == OP_PHI || op == OP_ESCAPE;
}

static Inst *low_half(Narrower *narrower, Inst *value, unsigned depth) {
    Plan *plan = narrower->plan;
    LLVMTypeRef narrow = int_type(plan, 32);
    Inst *twin = map_get(&narrower->twins, value);
    if (twin)
        return twin;

    Builder b = value->block ? builder_after(plan, value) : builder_at_start(plan, plan->entry);
    bool goes_deeper = is_varying(value) && commutes_with_truncation(value) &&
                       depth < MAX_EXPRESSION_DEPTH && !map_get(&narrower->stays_wide, value);
    if (goes_deeper) {
        b = builder_before(plan, value);
        twin = build_copy(&b, value);
        twin->type = narrow;
        twin->flags = 0;
        twin->is_original = false;
    } else {
        twin = build_truncated(&b, value, narrow);
    }
    map_put(plan->arena, &narrower->twins, value, twin);
    for (unsigned i = value->op == OP_SELECT; goes_deeper && i < value->operands.count; i++)
        twin->operands.items[i] = low_half(narrower, operand(value, i), depth + 1);
    return twin;
}

static bool are_operands_within(Plan *plan, const Inst *inst, Range whole) {
    vec_each (value, inst->operands)
        if (!is_within(range_of_integer(plan, value), whole))
            return false;
    return true;
}

static bool needs_only_low_half(Plan *plan, const Inst *inst) {
    if (!is_varying(inst) || inst->operands.count == 0 ||
        operand(inst, 0)->type != int_type(plan, 64))
        return false;
    if (inst->op == OP_ICMP)
        return are_operands_within(plan, inst, signed_values(32)) ||
               are_operands_within(plan, inst, unsigned_values(32));
    if (inst->op == OP_SITOFP || inst->op == OP_UITOFP)
        return are_operands_within(plan, inst,
                                   inst->op == OP_SITOFP ? signed_values(32) : unsigned_values(31));
    return inst->op == OP_TRUNC && type_bits(plan, inst->type) <= 32;
}

static void keep_operands_wide(Narrower *narrower, InstVec *pending, const Inst *user) {
    Plan *plan = narrower->plan;
    vec_each (value, user->operands) {
        if (value->type != int_type(plan, 64) || map_get(&narrower->stays_wide, value))
            continue;
        map_put(plan->arena, &narrower->stays_wide, value, value);
        if (commutes_with_truncation(value))
            vec_push(plan->arena, pending, value);
    }
}

static bool narrow(Narrower *narrower, Inst *inst) {
    if (inst->op == OP_SITOFP || inst->op == OP_UITOFP) {
        inst->op = OP_SITOFP;
    } else if (inst->op == OP_ICMP && is_signed_order(inst->detail) &&
               !are_operands_within(narrower->plan, inst, signed_values(32))) {
        inst->detail -= LLVMIntSGT - LLVMIntUGT;
    } else if (inst->op == OP_TRUNC && (!commutes_with_truncation(operand(inst, 0)) ||
                                        map_get(&narrower->stays_wide, operand(inst, 0)))) {
        return false;
    }
    inst->flags = 0;
    vec_each (wide, inst->operands)
        inst->operands.items[wide_index] = low_half(narrower, wide, 0);
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    Narrower narrower = {.plan = plan};
    InstVec insts = plan_list_insts(plan), narrowed = {0}, wide = {0};
    vec_each (inst, insts) {
        if (needs_only_low_half(plan, inst))
            vec_push(plan->arena, &narrowed, inst);
        else if (is_varying(inst) && !commutes_with_truncation(inst))
            keep_operands_wide(&narrower, &wide, inst);
    }
    vec_each (inst, wide)
        keep_operands_wide(&narrower, &wide, inst);
    bool changed = false;
    vec_each (inst, narrowed)
        changed |= narrow(&narrower, inst);
    return changed;
}

const Pass pass_narrow = {
    .form = FORM_SCALAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
