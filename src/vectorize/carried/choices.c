/* A value that some iterations replace, and that nothing looks at.
 *
 *     if (c) last = x;        =>      if (c) date = now;
 *
 * Each lane notes when it last chose, in lanes as narrow as the data. After the loop the dates say
 * which iteration won. Its value is then taken from its lane, or better, computed again: an index,
 * a pointer or a load that is only kept needs no vector at all. */
#include "vectorize/carried/carried.h"

#include "bridge/memory.h"
#include "depend/clobbers.h"
#include "vectorize/legality/dependence.h"
#include "vectorize/legality/private_arrays.h"

typedef struct {
    const Chain *chain;
    Inst *start, *kept, *replaced;
    Map twins;
} Shadow;

static Inst *shadow_of(Shadow *s, Inst *value) {
    Plan *plan = s->chain->plan;
    if (value == s->start || !is_in_chain(s->chain, value) || value->op == OP_INTRINSIC)
        return value == s->start ? s->kept : s->replaced;
    Inst *twin = map_get(&s->twins, value);
    if (twin)
        return twin;
    Builder b = builder_before(plan, value);
    twin = build_copy(&b, value);
    twin->is_original = false;
    twin->fast_math = 0;
    twin->type = s->kept->type;
    map_put(plan->arena, &s->twins, value, twin);
    for (unsigned i = value->op == OP_SELECT; i < value->operands.count; i++)
        twin->operands.items[i] = shadow_of(s, operand(value, i));
    return twin;
}

Inst *build_shadow(const Chain *chain, Inst *start, Inst *end, Inst *kept, Inst *replaced) {
    return shadow_of(&(Shadow){chain, start, kept, replaced, .twins = {0}}, end);
}

/* A search runs no legs (cost/carried.h), so its dates are iteration numbers. */
Inst *build_date(Plan *plan, unsigned bits) {
    Builder b = builder_at_start(plan, plan->entry);
    if (plan->searched.count == 0)
        return build_inst(&b, OP_DATE, int_type(plan, bits), NULL, NULL, NULL);
    bool is_short = back_edges_of_loop(plan->evolution, plan->loop).limit < INT32_MAX;
    Inst *one = plan_int(plan, int_type(plan, is_short ? 32 : 64), 1);
    return build_inst(&b, OP_INDUCTION, one->type, one, one, NULL);
}

unsigned add_chooser(const Chain *chain, Inst *start, Inst *carry, Inst *now) {
    Plan *plan = chain->plan;
    unsigned chooser = plan->carried.count;
    vec_push(plan->arena, &plan->carried,
             (Carried){.kind = CARRIED_REDUCTION, .type = now->type, .combiner = COMBINE_UMAX});
    Builder b = builder_before(plan, start);
    Inst *date = build_inst(&b, OP_CARRIED, now->type, NULL, NULL, NULL);
    date->detail = chooser;
    Inst *next = build_shadow(chain, start, operand(carry, 0), date, now);
    b = builder_before(plan, carry);
    build_inst(&b, OP_CARRY, NULL, next, NULL, NULL)->detail = chooser;
    return chooser;
}

static bool is_induction(const Plan *plan, LLVMValueRef phi) {
    vec_each (carried, plan->carried)
        if (carried.phi == phi)
            return carried.kind == CARRIED_INDUCTION;
    return false;
}

static bool stays_as_loaded(const Plan *plan, LLVMValueRef load) {
    return LLVMGetOrdering(load) == LLVMAtomicOrderingNotAtomic &&
           !is_private(plan, pointer_of(load)) &&
           clobbers_in_loop(plan->arena, plan->analyses, plan->loop, load, IGNORE_TYPES).count == 0;
}

static bool is_product(LLVMValueRef value) {
    return ir_has_opcode(value, LLVMFMul);
}

/* A product might be fused with a sum the one time, and not the other. */
static bool is_exact_arithmetic(LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    if (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFNeg)
        return !(LLVMGetFastMathFlags(inst) & LLVMFastMathAllowReassoc) &&
               !is_product(LLVMGetOperand(inst, 0)) &&
               !is_product(LLVMGetOperand(inst, opcode != LLVMFNeg));
    return LLVMIsABinaryOperator(inst) && type_is_integer(LLVMTypeOf(inst));
}

static bool can_compute_again(const Plan *plan, LLVMValueRef value, unsigned *budget) {
    if (!is_in_loop(plan, value))
        return true;
    if (!spend(budget) ||
        ir_loop_of_block(plan->analyses, LLVMGetInstructionParent(value)) != plan->loop)
        return false;
    if (LLVMIsAPHINode(value))
        return is_induction(plan, value);
    bool is_exact = LLVMIsACastInst(value) || LLVMIsAGetElementPtrInst(value) ||
                    is_exact_arithmetic(value) || ir_calls(value, "llvm.fabs.") ||
                    (LLVMIsALoadInst(value) && stays_as_loaded(plan, value));
    for (int i = 0; is_exact && i < LLVMGetNumOperands(value); i++)
        is_exact = can_compute_again(plan, LLVMGetOperand(value, i), budget);
    return is_exact;
}

LLVMValueRef source_of(const Plan *plan, const Inst *value) {
    enum { MOST_INSTRUCTIONS = 16 };
    unsigned budget = MOST_INSTRUCTIONS;
    if (!value || plan->searched.count > 0 || (value->op != OP_INPUT && !value->is_original) ||
        !value->origin || LLVMTypeOf(value->origin) != value->type)
        return NULL;
    return can_compute_again(plan, value->origin, &budget) ? value->origin : NULL;
}

/* The one value from outside that the chain can take; or null. */
static const Inst *only_candidate(const Chain *chain) {
    const Inst *only = NULL;
    vec_each (member, chain->members) {
        for (unsigned i = member->op == OP_SELECT; i < member->operands.count; i++) {
            const Inst *value = operand(member, i);
            if (is_in_chain(chain, value))
                continue;
            if (only && only != value)
                return NULL;
            only = value;
        }
    }
    return only;
}

/* That of the data which decide, so that their masks fit the dates. */
static unsigned width_of_dates(const Chain *chain) {
    unsigned bits = 0;
    vec_each (member, chain->members) {
        const Inst *condition = member->op == OP_SELECT ? operand(member, 0)
                                : member->op == OP_PHI  ? member->block->dominator->condition
                                                        : NULL;
        unsigned own = condition ? width_of_data(chain->plan, condition) : 0;
        bits = own > bits ? own : bits;
    }
    return bits ?: 32;
}

bool make_choice(Chain *chain) {
    vec_each (member, chain->members)
        if (member != chain->start && !is_result(chain, member) && !is_passage(chain, member))
            return false;
    if (chain->steers_branch)
        return false;
    LLVMValueRef source = source_of(chain->plan, only_candidate(chain));
    unsigned chooser = add_chooser(chain, chain->start, chain->carry,
                                   build_date(chain->plan, width_of_dates(chain)));
    drop_last_values(chain);
    if (source)
        inst_remove(chain->carry);
    Carried *carried = carried_of(chain);
    carried->kind = CARRIED_CHOICE;
    carried->is_dated = true;
    carried->chooser = chooser;
    carried->source = source;
    return true;
}
