/* The part of a body that some of its instructions and blocks depend on, by data or by control. */
#pragma once

#include "vectorize/ordered/roles.h"

typedef struct Slice Slice;
struct Slice {
    const Roles *roles;
    unsigned start;  /* each run begins here; what it needs from above is computed first */
    bool runs_ahead; /* so it goes round the branches that are ordered */

    /* Whether a value is handed to the slice, which then needs nothing for it. May be null. */
    bool (*is_given)(Slice *slice, LLVMValueRef value);
    void *owner;

    Map needed;     /* the instructions that it runs, with the branches that it keeps */
    ValueVec given; /* in the order in which they were met */
    Map met;
    NodeSet reached;
    bool is_broken; /* it needs something that it cannot have */
};

void need_value(Slice *slice, LLVMValueRef value);
void need_node(Slice *slice, const Node *node); /* that it is entered whenever the original is */

static inline bool runs_in(const Slice *slice, LLVMValueRef inst) {
    return map_get(&slice->needed, inst);
}

static inline LLVMValueRef branch_of(const Node *node) {
    return LLVMGetBasicBlockTerminator(node->block);
}

NodeSet nodes_of_slice(const Slice *slice); /* all that lie at or below its start */
