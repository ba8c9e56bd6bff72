/* Carried values that nothing in the loop looks at, so that each lane can keep its own. */
#include "vectorize/carried/carried.h"

static bool is_less(LLVMRealPredicate predicate) {
    return predicate == LLVMRealOLT || predicate == LLVMRealOLE || predicate == LLVMRealULT ||
           predicate == LLVMRealULE;
}

static bool is_greater(LLVMRealPredicate predicate) {
    return predicate == LLVMRealOGT || predicate == LLVMRealOGE || predicate == LLVMRealUGT ||
           predicate == LLVMRealUGE;
}

/* a < b ? a : b, and its three relatives. LLVM has already made intrinsics of the integer ones. */
static Combiner combiner_of_select(const Inst *select) {
    const Inst *compare = operand(select, 0);
    if (compare->op != OP_FCMP)
        return COMBINE_NONE;
    LLVMRealPredicate predicate = (LLVMRealPredicate)compare->detail;
    if (!is_less(predicate) && !is_greater(predicate))
        return COMBINE_NONE;
    for (unsigned swapped = 0; swapped < 2; swapped++)
        if (operand(compare, swapped) == operand(select, 1) &&
            operand(compare, !swapped) == operand(select, 2))
            return is_less(predicate) != swapped ? COMBINE_FMIN : COMBINE_FMAX;
    return COMBINE_NONE;
}

static Combiner combiner_of_intrinsic(const Inst *inst, const Inst *running) {
    for (Combiner combiner = 0; combiner < COMBINE_NONE; combiner++)
        if (combiner_forms[combiner].intrinsic &&
            is_intrinsic(inst, combiner_forms[combiner].intrinsic))
            return combiner;
    bool is_fused = is_intrinsic(inst, "llvm.fmuladd") || is_intrinsic(inst, "llvm.fma");
    return is_fused && operand(inst, 2) == running ? COMBINE_FADD : COMBINE_NONE;
}

Combiner combiner_of(const Inst *inst, const Inst *running) {
    switch (inst->op) {
    case OP_SUB:
        return operand(inst, 0) == running ? COMBINE_ADD : COMBINE_NONE;
    case OP_FSUB:
        return operand(inst, 0) == running ? COMBINE_FADD : COMBINE_NONE;
    case OP_ADD:
        return COMBINE_ADD;
    case OP_MUL:
        return COMBINE_MUL;
    case OP_AND:
        return COMBINE_AND;
    case OP_OR:
        return COMBINE_OR;
    case OP_XOR:
        return COMBINE_XOR;
    case OP_FADD:
        return COMBINE_FADD;
    case OP_FMUL:
        return COMBINE_FMUL;
    case OP_SELECT:
        return combiner_of_select(inst);
    case OP_INTRINSIC:
        return combiner_of_intrinsic(inst, running);
    default:
        return COMBINE_NONE;
    }
}

bool may_reassociate(const Request *request, const Inst *inst, Combiner combiner) {
    if (request->may_reorder || !type_is_float(inst->type))
        return true;
    if (combiner == COMBINE_FADD || combiner == COMBINE_FMUL)
        return inst->fast_math & LLVMFastMathAllowReassoc;
    /* Written as a select, a minimum depends on the order of zeros and NaNs. */
    LLVMFastMathFlags orderless = LLVMFastMathNoNaNs | LLVMFastMathNoSignedZeros;
    if (inst->op == OP_SELECT)
        return (inst->fast_math & orderless) == orderless;
    /* fmin and fmax keep the first of two zeros, which magnitudes cannot tell apart. */
    return (combiner != COMBINE_FMIN && combiner != COMBINE_FMAX) ||
           inst->fast_math & LLVMFastMathNoSignedZeros ||
           is_intrinsic(operand(inst, 0), "llvm.fabs") ||
           is_intrinsic(operand(inst, 1), "llvm.fabs");
}

bool is_passage(const Chain *chain, const Inst *member) {
    return member->op == OP_PHI || member->op == OP_ESCAPE ||
           (member->op == OP_SELECT && !is_in_chain(chain, operand(member, 0)));
}

static bool passes_only_members(const Chain *chain, const Inst *passage) {
    for (unsigned i = passage->op == OP_SELECT; i < passage->operands.count; i++)
        if (!chain->is_member[operand(passage, i)->id])
            return false;
    return true;
}

bool is_result(const Chain *chain, const Inst *member) {
    return member == chain->carry ||
           (member->op == OP_LAST && !chain->plan->carried.items[member->detail].phi &&
            operand(member, 0) == operand(chain->carry, 0));
}

Inst *running_operand(const Chain *chain, const Inst *step) {
    Inst *running = NULL;
    for (unsigned i = step->op == OP_SELECT; i < step->operands.count; i++) {
        if (is_in_chain(chain, operand(step, i)) && running)
            return NULL;
        running = is_in_chain(chain, operand(step, i)) ? operand(step, i) : running;
    }
    return running;
}

/* LLVM makes `c ? -t : t` of a product with 1 or -1. */
static Combiner combiner_of_step(const Inst *step, const Inst *running) {
    int64_t from;
    if (step->op == OP_SUB && is_constant(operand(step, 0), &from) && from == 0)
        return COMBINE_MUL;
    return step->op == OP_FNEG ? COMBINE_FMUL : combiner_of(step, running);
}

static Combiner find_combiner(const Chain *chain) {
    Combiner found = COMBINE_NONE;
    vec_each (member, chain->members) {
        /* A compare is judged through its users, which are members too. */
        if (member == chain->start || is_result(chain, member) || member->op == OP_FCMP)
            continue;
        if (member->type != chain->start->type)
            return COMBINE_NONE;
        if (is_passage(chain, member)) {
            if (!passes_only_members(chain, member))
                return COMBINE_NONE;
            continue;
        }
        Inst *running = running_operand(chain, member);
        Combiner combiner = running ? combiner_of_step(member, running) : COMBINE_NONE;
        if (combiner == COMBINE_NONE || (found != COMBINE_NONE && combiner != found) ||
            !may_reassociate(chain->request, member, combiner))
            return COMBINE_NONE;
        found = combiner;
    }
    return found;
}

void drop_last_values(const Chain *chain) {
    vec_each (member, chain->members) {
        if (member->op == OP_LAST) {
            chain->plan->carried.items[member->detail].result = NULL;
            inst_remove(member);
        }
    }
}

bool make_reduction(Chain *chain) {
    Combiner combiner = chain->steers_branch ? COMBINE_NONE : find_combiner(chain);
    if (combiner == COMBINE_NONE)
        return false;
    /* Partial results may overflow where the running total does not. */
    vec_each (member, chain->members) {
        member->flags &= ~(unsigned)POISON_FLAGS;
        member->is_original = false;
    }
    drop_last_values(chain);
    carried_of(chain)->kind = CARRIED_REDUCTION;
    carried_of(chain)->combiner = combiner;
    return true;
}

/* A floating-point sum, product or extreme that may not be reordered, with one term for each
 * iteration. The terms are computed as vectors and added one by one, which pays when they are the
 * larger part of the work.
 */
bool make_ordered_sum(Chain *chain) {
    Inst *step = operand(chain->carry, 0);
    if (!chain->is_member[step->id] || step == chain->start || step->op == OP_SELECT ||
        is_intrinsic(step, "llvm.fma") || running_operand(chain, step) != chain->start)
        return false;
    Combiner combiner = combiner_of(step, chain->start);
    vec_each (member, chain->members)
        if (member != chain->start && member != step && !is_result(chain, member))
            return false;
    if (combiner < COMBINE_FADD || combiner > COMBINE_FMAX)
        return false;

    Builder b = builder_before(chain->plan, step);
    Inst *term = operand(step, operand(step, 0) == chain->start);
    Inst *factor = step->operands.count == 3 ? operand(step, 1) : NULL;
    Inst *fold = build_inst(&b, OP_FOLD, NULL, term, factor, NULL);
    fold->detail = chain->index;
    fold->flags = step->op == OP_FSUB ? SUBTRACTS : 0;
    drop_last_values(chain);
    inst_remove(chain->carry);
    carried_of(chain)->kind = CARRIED_SCALAR;
    carried_of(chain)->combiner = combiner;
    return true;
}
