#include "vectorize/analysis/coherence.h"

#include "vectorize/passes.h"

#include <stdlib.h>

enum { MAX_DEPTH = 6, MAX_STRIDE = 1 << 16 };

typedef enum { NOT_LOGIC, NEGATION, CONJUNCTION, DISJUNCTION } LogicKind;

typedef struct {
    LogicKind kind;
    Inst *first, *second;
} Logic;

static Logic as_logic(const Inst *inst) {
    if (inst->op == OP_XOR && is_constant_equal(operand(inst, 1), -1))
        return (Logic){NEGATION, operand(inst, 0), NULL};
    if (inst->op == OP_AND || inst->op == OP_OR)
        return (Logic){inst->op == OP_AND ? CONJUNCTION : DISJUNCTION, operand(inst, 0),
                       operand(inst, 1)};
    if (inst->op == OP_SELECT && is_constant_equal(operand(inst, 2), 0))
        return (Logic){CONJUNCTION, operand(inst, 0), operand(inst, 1)};
    if (inst->op == OP_SELECT && is_constant_equal(operand(inst, 1), -1))
        return (Logic){DISJUNCTION, operand(inst, 0), operand(inst, 2)};
    return (Logic){NOT_LOGIC, NULL, NULL};
}

static bool is_equality(const Inst *compare) {
    return compare->detail == LLVMIntEQ || compare->detail == LLVMIntNE;
}

/* The limits keep the distance from the first lane to the last within the type. */
static bool is_coherent_compare(const Inst *compare, bool outcome) {
    const Inst *left = operand(compare, 0), *right = operand(compare, 1);
    return !is_varying(left) && !is_varying(right) && is_uniform(left) != is_uniform(right) &&
           type_is_integer(left->type) && LLVMGetIntTypeWidth(left->type) >= 32 &&
           llabs(stride_of(left) + stride_of(right)) <= MAX_STRIDE &&
           compare->detail != (outcome ? LLVMIntEQ : LLVMIntNE);
}

static bool has_coherent_outcome(const Inst *condition, bool outcome, unsigned depth) {
    if (is_uniform(condition))
        return true;
    if (condition->op == OP_ICMP)
        return is_coherent_compare(condition, outcome);
    Logic logic = as_logic(condition);
    if (logic.kind == NOT_LOGIC || depth == MAX_DEPTH)
        return false;
    return has_coherent_outcome(logic.first, outcome != (logic.kind == NEGATION), depth + 1) &&
           (!logic.second || has_coherent_outcome(logic.second, outcome, depth + 1));
}

bool is_coherent(const Inst *mask) {
    return has_coherent_outcome(mask, true, 0);
}

static Inst *build_has_outcome(Builder *b, Inst *condition, bool outcome) {
    Inst *frozen = build_inst(b, OP_FREEZE, condition->type, condition, NULL, NULL);
    return outcome ? frozen : build_not(b, frozen);
}

static Inst *build_compare_in_all_lanes(Builder *b, const Inst *compare, bool outcome) {
    unsigned side = is_uniform(operand(compare, 0));
    Inst *moving = operand(compare, side), *fixed = operand(compare, !side);
    Inst *lanes = build_inst(b, OP_LANE_COUNT, moving->type, NULL, NULL, NULL);
    Inst *reach = build_binary_int(b, OP_MUL, build_binary_int(b, OP_SUB, lanes, 1),
                                   llabs(stride_of(moving)));
    Inst *first = build_inst(b, OP_FIRST_LANE, moving->type, moving, NULL, NULL);
    Inst *low = stride_of(moving) > 0 ? first : build_binary(b, OP_SUB, first, reach);
    if (is_equality(compare))
        return build_has_outcome(
            b, build_icmp(b, LLVMIntUGT, build_binary(b, OP_SUB, fixed, low), reach), true);

    Inst *ends[] = {low, build_binary(b, OP_ADD, low, reach)};
    LLVMIntPredicate in_order = compare->detail >= LLVMIntSGT ? LLVMIntSLE : LLVMIntULE;
    Inst *all = build_has_outcome(b, build_icmp(b, in_order, ends[0], ends[1]), true);
    for (unsigned i = 0; i < COUNT_OF(ends); i++) {
        Inst *holds = build_icmp(b, (LLVMIntPredicate)compare->detail, side ? fixed : ends[i],
                                 side ? ends[i] : fixed);
        all = build_binary(b, OP_AND, all, build_has_outcome(b, holds, outcome));
    }
    return all;
}

static Inst *build_in_all_lanes(Builder *b, Inst *condition, bool outcome) {
    if (is_uniform(condition))
        return build_has_outcome(b, condition, outcome);
    if (condition->op == OP_ICMP)
        return build_compare_in_all_lanes(b, condition, outcome);
    Logic logic = as_logic(condition);
    if (logic.kind == NEGATION)
        return build_in_all_lanes(b, logic.first, !outcome);
    Inst *first = build_in_all_lanes(b, logic.first, outcome);
    return build_binary(b, (logic.kind == CONJUNCTION) == outcome ? OP_AND : OP_OR, first,
                        build_in_all_lanes(b, logic.second, outcome));
}

Inst *build_is_full(Builder *b, Inst *mask) {
    return build_in_all_lanes(b, mask, true);
}
