/* Lists of LLVM's values, and a limit on walks over them. */
#pragma once

#include "bridge/ir.h"
#include "bridge/scev.h"
#include "depend/predicates.h"
#include "support/vec.h"

/* Expressions share parts, so a walk over one as a tree gives up after so many nodes. It is the
 * only limit on their size or depth. */
enum { EXPRESSION_BUDGET = 256 };

static inline bool spend(unsigned *budget) {
    if (*budget == 0)
        return false;
    --*budget;
    return true;
}

/* Whether all of its set bits are at the bottom, as in 0, 255 or -1. */
static inline bool is_low_mask(int64_t bits) {
    return ((uint64_t)bits & ((uint64_t)bits + 1)) == 0;
}

/* `a && b` and `a || b` are selects. Returns the second operand if both must have this outcome. */
static inline LLVMValueRef second_conjunct(LLVMValueRef condition, bool outcome) {
    if (LLVMGetInstructionOpcode(condition) == (outcome ? LLVMAnd : LLVMOr))
        return LLVMGetOperand(condition, 1);
    LLVMValueRef other =
        LLVMIsASelectInst(condition) ? LLVMGetOperand(condition, 1 + outcome) : NULL;
    return other && LLVMIsAConstantInt(other) && (bool)LLVMIsNull(other) == outcome
               ? LLVMGetOperand(condition, 2 - outcome)
               : NULL;
}

typedef VEC(LLVMValueRef) ValueVec;
typedef VEC(Scev *) ScevVec;
