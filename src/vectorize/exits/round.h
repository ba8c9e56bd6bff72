/* What the parts of a round share while it is built. */
#pragma once

#include "vectorize/emit/emitter.h"
#include "vectorize/exits/guarded.h"

/* A phi in the original's header, its value at the latch, and the slot that it now comes from. */
typedef struct {
    LLVMValueRef phi, next, slot;
} Handed;

typedef struct {
    Emitter e; /* whose plan's loop is stale once building has begun */
    const Guarded *g;
    LLVMTypeRef wide;
    LLVMBasicBlockRef preheader; /* of the original */
    LLVMBasicBlockRef plain; /* the header of a copy of the original that runs no rounds; or null */
    LLVMBasicBlockRef header, cut; /* of the copy */
    LLVMBasicBlockRef scout;       /* the header of the loop over indices; or null */
    Map copies;                    /* of the original's blocks and instructions */
    ValueVec early_accesses;       /* the original's, but for the stores that wait */
    VEC(Handed) handed;
    bool trusts_pages; /* some load is safe only by the page that it lies in */
} Round;

static inline LLVMValueRef in_round(const Round *r, LLVMValueRef value) {
    return map_get(&r->copies, value) ?: value;
}
