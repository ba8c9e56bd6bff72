/* That two arrays lie apart is often true, and the user knows. That iterations keep apart within
 * one array, where not even a run-time check could tell, is often false: `count[bin[i]]++`. */
#include "vectorize/explain/promises.h"

#include "bridge/memory.h"
#include "bridge/scev.h"
#include "report/llvm/refusals.h"
#include "report/words.h"
#include "vectorize/legality/private_arrays.h"
#include "vectorize/math/math.h"

#include <ctype.h>

static bool is_fixed(const Plan *plan, LLVMValueRef pointer) {
    return scev_is_invariant(plan->evolution, scev_of(plan->evolution, pointer), plan->loop);
}

/* Two rows of one table count as one array, and two members of a struct do not. */
static bool are_in_one_array(const Plan *plan, LLVMValueRef a, LLVMValueRef b) {
    a = underlying_object(a);
    b = underlying_object(b);
    if (a == b || !LLVMIsALoadInst(a) || !LLVMIsALoadInst(b))
        return a == b;
    LLVMValueRef from = LLVMGetOperand(a, 0), other = LLVMGetOperand(b, 0);
    if (scev_of(plan->evolution, from) == scev_of(plan->evolution, other))
        return true;
    return !(is_fixed(plan, from) && is_fixed(plan, other)) && are_in_one_array(plan, from, other);
}

static bool is_likely_false(const Verdict *verdict, TrustedPair pair) {
    if (pair.is_evident)
        return is_vouched(&verdict->request); /* `ivdep` does not speak of such a pair */
    return !pair.is_checkable &&
           are_in_one_array(verdict->plan, pair.written_pointer, pair.other_pointer);
}

static bool has_unknown_effects(const Plan *plan, LLVMValueRef inst) {
    return (LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && !LLVMIsAIntrinsicInst(inst) &&
           ir_may_access_memory(inst) && !is_math_call(plan, inst);
}

/* One store keeps its lanes in order, but a directive says that it need not. */
static bool may_collide(const Plan *plan, LLVMValueRef inst) {
    if (!LLVMIsAStoreInst(inst) || is_private(plan, LLVMGetOperand(inst, 1)) ||
        ir_loop_of_block(plan->analyses, LLVMGetInstructionParent(inst)) != plan->loop)
        return false;
    return !induction_of(scev_of(plan->evolution, pointer_of(inst)), plan->loop).step;
}

bool list_promises(const Verdict *verdict, StringVec *conditions) {
    const Plan *plan = verdict->plan;
    Arena *arena = plan->arena;
    StringVec written = {0}, others = {0}, scattered = {0};
    vec_each (pair, verdict->trusted.pairs) {
        if (!pair.written_pointer || !pair.other_pointer || is_likely_false(verdict, pair))
            return false;
        if (!pair.is_evident) {
            add_new_word(arena, &written, words_for_access(arena, pair.write));
            add_new_word(arena, &others, words_for_access(arena, pair.other));
        }
    }
    InstructionVec insts = instructions_in(arena, plan->loop);
    vec_each (inst, insts) {
        bool collides = may_collide(plan, inst);
        if (has_unknown_effects(plan, inst) ||
            (collides && is_vouched(&verdict->request) && is_fixed(plan, LLVMGetOperand(inst, 1))))
            return false;
        if (collides && !is_fixed(plan, LLVMGetOperand(inst, 1)))
            add_new_word(arena, &scattered, words_for_access(arena, inst));
    }
    if (written.count > 0)
        vec_push(arena, conditions,
                 arena_format(arena, "%s is never another iteration's %s",
                              words_for_list(arena, written, "or"),
                              words_for_list(arena, others, "or")));
    if (scattered.count > 0)
        vec_push(arena, conditions,
                 arena_format(arena, "no two iterations write the same %s",
                              words_for_list(arena, scattered, "or")));
    return true;
}

static const char *operator_of(Combiner combiner, bool is_fortran) {
    switch (combiner) {
    case COMBINE_ADD:
    case COMBINE_FADD:
        return "+";
    case COMBINE_MUL:
    case COMBINE_FMUL:
        return "*";
    case COMBINE_AND:
        return is_fortran ? "iand" : "&";
    case COMBINE_OR:
        return is_fortran ? "ior" : "|";
    case COMBINE_XOR:
        return is_fortran ? "ieor" : "^";
    case COMBINE_SMIN:
    case COMBINE_UMIN:
    case COMBINE_FMIN:
        return "min";
    case COMBINE_SMAX:
    case COMBINE_UMAX:
    case COMBINE_FMAX:
        return "max";
    default:
        return NULL;
    }
}

static bool is_plain_name(const char *text) {
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return !*text;
}

const char *simd_clauses(const Verdict *verdict) {
    const Plan *plan = verdict->plan;
    bool is_fortran = is_fortran_module(LLVMGetGlobalParent(plan->function));
    StringVec names = {0};
    Text clauses = text_new(plan->arena);
    vec_each (carried, plan->carried) {
        if (!carried.phi || carried.kind == CARRIED_INDUCTION)
            continue;
        const char *sign =
            carried.kind == CARRIED_REDUCTION ? operator_of(carried.combiner, is_fortran) : NULL;
        const char *name = carried.result ? source_of_variable(plan->arena, carried.result) : NULL;
        if (!sign || !name || !is_plain_name(name))
            return NULL;
        unsigned known = names.count;
        add_new_word(plan->arena, &names, name);
        if (names.count > known)
            text_printf(&clauses, " reduction(%s : %s)", sign, name);
    }
    return text_string(&clauses);
}
