/* Recognize what a plan can spell in several ways. */
#pragma once

#include "plan/plan.h"

typedef enum { NOT_LOGIC, NEGATION, CONJUNCTION, DISJUNCTION } LogicKind;

/* Where it is spelled as a select, `second` may be poison once `first` has decided. */
typedef struct {
    LogicKind kind;
    Inst *first, *second;
} Logic;

/* For a condition. */
static inline Logic as_logic(const Inst *inst) {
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

static inline bool is_negation_of(const Inst *a, const Inst *b) {
    return as_logic(a).kind == NEGATION && as_logic(a).first == b;
}

/* As build_mask_and makes it: a part of the mask that is its operand 0. */
static inline bool is_mask_and(const Inst *inst) {
    return inst->op == OP_SELECT && as_logic(inst).kind == CONJUNCTION;
}

/* The scalar that a vector is spread from, or the value itself. */
static inline const Inst *unspread(const Inst *inst) {
    return inst->op == OP_SPREAD ? operand(inst, 0) : inst;
}
