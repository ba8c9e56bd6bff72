/* Reductions that only their clause gives away.
 *
 *     all = all && a[i] > 0;              if (a[i] < least && c[i]) least = a[i];
 *
 * LLVM turns these into branches on the running value, in more forms than patterns could cover. But
 * the clause lets each lane have a copy of its own, whatever the loop does with it. The IR no
 * longer names the variable, so the copy is known by its first value: the operator's identity. */
#include "formats/loop_properties.h"
#include "vectorize/carried/carried.h"

#include <float.h>

LLVMValueRef value_before_loop(const Chain *chain) {
    LLVMValueRef phi = carried_of(chain)->phi, first = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (ir_loop_contains(chain->plan->loop, LLVMGetIncomingBlock(phi, i)))
            continue;
        if (first && first != LLVMGetIncomingValue(phi, i))
            return NULL;
        first = LLVMGetIncomingValue(phi, i);
    }
    return first;
}

/* An operator that starts from some value. Those with no combiner are left to the patterns. */
typedef struct {
    ReductionOperator declared;
    LLVMValueRef identity;
    Combiner combiner;
} Start;

static Combiner only_match(const Start *starts, unsigned count, unsigned declared,
                           LLVMValueRef first) {
    const Start *match = NULL;
    for (const Start *start = starts; start < starts + count; start++) {
        if (!(declared & start->declared) || start->identity != first)
            continue;
        if (match && match->combiner != start->combiner)
            return COMBINE_NONE;
        match = start;
    }
    return match ? match->combiner : COMBINE_NONE;
}

static Combiner integer_combiner(unsigned declared, LLVMValueRef first) {
    LLVMTypeRef type = LLVMTypeOf(first);
    unsigned bits = LLVMGetIntTypeWidth(type);
    if (bits > 64)
        return COMBINE_NONE;
    LLVMValueRef zero = LLVMConstNull(type), one = LLVMConstInt(type, 1, false);
    uint64_t sign = 1ULL << (bits - 1);
    const Start starts[] = {
        {REDUCES_FROM_ZERO, zero, COMBINE_NONE},
        {REDUCES_BY_BITWISE_AND, LLVMConstAllOnes(type), COMBINE_NONE},
        {REDUCES_BY_PRODUCT, one, COMBINE_MUL},
        {REDUCES_BY_AND, one, COMBINE_UMIN},
        {REDUCES_BY_OR, zero, COMBINE_UMAX},
        {REDUCES_BY_MIN, LLVMConstAllOnes(type), COMBINE_UMIN},
        {REDUCES_BY_MAX, zero, COMBINE_UMAX},
        {REDUCES_BY_MIN, LLVMConstInt(type, sign - 1, false), COMBINE_SMIN},
        {REDUCES_BY_MAX, LLVMConstInt(type, sign, false), COMBINE_SMAX},
    };
    /* A single bit is what LLVM has made of a truth value, which has no sign. */
    return only_match(starts, COUNT_OF(starts) - (bits == 1 ? 2 : 0), declared, first);
}

static Combiner float_combiner(unsigned declared, LLVMValueRef first) {
    LLVMTypeRef type = LLVMTypeOf(first);
    double largest = LLVMGetTypeKind(type) == LLVMFloatTypeKind ? FLT_MAX : DBL_MAX;
    const Start starts[] = {
        {REDUCES_FROM_ZERO, LLVMConstNull(type), COMBINE_NONE},
        {REDUCES_BY_PRODUCT, LLVMConstReal(type, 1), COMBINE_FMUL},
        {REDUCES_BY_AND, LLVMConstReal(type, 1), COMBINE_FMUL},
        {REDUCES_BY_OR, LLVMConstNull(type), COMBINE_FMAX},
        {REDUCES_BY_MIN, LLVMConstReal(type, largest), COMBINE_FMIN},
        {REDUCES_BY_MAX, LLVMConstReal(type, -largest), COMBINE_FMAX},
    };
    return only_match(starts, COUNT_OF(starts), declared, first);
}

static Combiner declared_combiner(const Chain *chain) {
    unsigned declared = chain->request->reduction_operators;
    LLVMValueRef first = value_before_loop(chain);
    if (!first || declared & REDUCES_OTHERWISE)
        return COMBINE_NONE;
    return type_is_integer(LLVMTypeOf(first)) ? integer_combiner(declared, first)
           : type_is_float(LLVMTypeOf(first)) ? float_combiner(declared, first)
                                              : COMBINE_NONE;
}

static bool is_influenced(const bool *influenced, const Inst *inst) {
    vec_each (value, inst->operands)
        if (influenced[inst_current(value)->id])
            return true;
    return false;
}

bool tells_apart(const Inst *phi, unsigned first) {
    const Inst *seen = NULL;
    vec_each (from, phi->block->predecessors) {
        if (from->order < first)
            continue;
        if (seen && seen != operand(phi, from_index))
            return true;
        seen = operand(phi, from_index);
    }
    return false;
}

/* Marks what depends on the running value, by its operands or by the branches that lead to it.
 * Returns false if the number of rounds of an inner loop does. */
static bool spread_influence(const Plan *plan, bool *influenced, bool *changed) {
    unsigned rejoin = 0;        /* the blocks ahead of this one may or may not run */
    const Block *branch = NULL; /* the first that decides that */
    vec_each (block, plan->blocks) {
        bool is_steered = block->order < rejoin;
        each_inst (inst, block) {
            bool is_chosen = inst->op == OP_PHI && block->order == rejoin && branch &&
                             tells_apart(inst, branch->order);
            bool depends = is_steered || is_chosen || is_influenced(influenced, inst);
            *changed |= depends && !influenced[inst->id];
            influenced[inst->id] |= depends;
        }
        if (!is_steered && !(block->condition && influenced[block->condition->id]))
            continue;
        branch = is_steered ? branch : block;
        for (unsigned i = 0; i < successor_count(block); i++) {
            if (!region_contains(branch->region, block->successors[i]))
                return false;
            if (block->successors[i]->order > rejoin)
                rejoin = block->successors[i]->order;
        }
    }
    return true;
}

bool make_declared_reduction(Chain *chain) {
    Plan *plan = chain->plan;
    Combiner combiner = declared_combiner(chain);
    if (combiner == COMBINE_NONE)
        return false;
    bool *influenced = NEW_ARRAY(plan->arena, bool, plan->inst_count);
    influenced[chain->start->id] = true;
    for (bool changed = true; changed;) {
        changed = false;
        if (!spread_influence(plan, influenced, &changed))
            return false;
    }

    /* A loop that shows the running value to anything else keeps its order. */
    InstVec insts = {0};
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (influenced[inst->id])
                vec_push(plan->arena, &insts, inst);
    vec_each (inst, insts) {
        bool is_result = inst->op == OP_LAST && !plan->carried.items[inst->detail].phi;
        if (op_is(inst->op, EFFECT) && inst != chain->carry && !is_result)
            return false;
    }
    if (!influenced[chain->carry->id])
        return false;

    vec_each (inst, insts) {
        inst->flags &= ~(unsigned)POISON_FLAGS;
        if (inst->op != OP_LAST)
            continue;
        /* Anything but the total itself is left for a last, scalar iteration to compute. */
        plan->ends_at_latch &= operand(inst, 0) == operand(chain->carry, 0);
        plan->carried.items[inst->detail].result = NULL;
        inst_remove(inst);
    }
    carried_of(chain)->kind = CARRIED_REDUCTION;
    carried_of(chain)->combiner = combiner;
    carried_of(chain)->is_irregular = true;
    return true;
}
