/* Emit the two loops of a round. */
#pragma once

#include "vectorize/ordered/rounds.h"

typedef struct {
    Rounds *r;
    Map slots;                     /* each header phi that is no induction, to where it is kept */
    LLVMValueRef *columns;         /* arrays; the index comes last */
    LLVMValueRef trips;            /* of this round */
    Map results;                   /* of the front: what it carries, to its value at the end */
    LLVMBasicBlockRef front, back; /* the headers */
    LLVMValueRef marks;            /* from the front, if the split has them */
} Parts;

LLVMTypeRef column_type(const Split *split, unsigned column);

/* Returns how often the back is to run. */
LLVMValueRef emit_front(Parts *p);

/* Returns its header. */
LLVMBasicBlockRef emit_strand(Parts *p, const Slice *strand);

/* If a store turns out to hit what the front has loaded, this goes to `abandoned` after that
 * iteration, with the number of those that are done in the slot `progress`. */
void emit_back(Parts *p, LLVMValueRef runs, LLVMValueRef progress, LLVMBasicBlockRef abandoned);
