/* What an instruction does besides computing a value, as far as running ahead of it goes. */
#pragma once

#include "plan/plan.h"

typedef enum {
    EFFECT_NONE,
    EFFECT_ERRNO,   /* a math function's */
    EFFECT_STORE,   /* a store, a copy of a fixed size, a vector that grows: it is known where it
                       writes */
    EFFECT_UNSEEN,  /* allocation and the like, which changes nothing that the loop has read */
    EFFECT_UNKNOWN, /* it may write anywhere, or never return */
} Effect;

Effect effect_of(const Plan *plan, LLVMValueRef inst);
bool reports_by_errno(const Plan *plan, LLVMValueRef inst);

/* Where an EFFECT_STORE writes, and how much. */
LLVMValueRef written_pointer(LLVMValueRef store);
int64_t accessed_bytes(const Plan *plan, LLVMValueRef access); /* also of a load */

bool may_overwrite(const Plan *plan, LLVMValueRef store, LLVMValueRef load);

/* Whether an edge out of the loop is taken only when memory runs out, or never. */
bool is_out_of_memory(const Plan *plan, LLVMValueRef terminator, LLVMBasicBlockRef target);

/* Whether a store is to the end of a C++ container, which grows if it is full. No object lives
 * there. */
bool fills_spare_room(const Plan *plan, LLVMValueRef store);

bool works_on_floats(LLVMValueRef inst); /* and so may trap */
bool must_round_in_order(LLVMValueRef inst);

/* Whether an innermost loop gathers what it tests, and under that test computes terms of a total
 * that must be added in order: a force within a cutoff. Adding them then counts as an effect. */
bool adds_chosen_terms(const Plan *plan);
