/* Emit one run of a slice. */
#pragma once

#include "vectorize/ordered/rounds.h"

typedef struct Copy Copy;
struct Copy {
    Rounds *r;
    const Slice *slice;
    Map values; /* the caller puts in the header's phis, and all else that the slice is given */

    LLVMBasicBlockRef rare; /* where edges out of the body go; if null, they keep their targets */

    /* Called where a node's instructions have been copied, ahead of its branch. May be null. */
    void (*at_end_of)(Copy *copy, const Node *node);
    void *owner;
};

/* From the builder's position, which it leaves at the end of the iteration. */
void emit_slice(Copy *copy);

LLVMValueRef copied(const Copy *copy, LLVMValueRef value);
