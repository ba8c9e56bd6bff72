/* Scratch that all iterations share, and that each writes before it reads: a work array, a global,
 * or a local from outside the loop. Each lane can have a copy (memory/copy_scratch.c). */
#pragma once

#include "depend/graph.h"
#include "depend/written.h"
#include "plan/plan.h"

/* The accesses of one size to the scratch in one object. */
typedef struct {
    ReferenceList references;
    unsigned element_bytes;
    LLVMValueRef name;  /* a load or store among them, which stands for the copies */
    Reference whole;    /* all that they may touch */
    Scev *start, *size; /* of that, as numbers of 64 bits */
    bool is_on_stack;   /* otherwise the copies are in a block from the shelf */
    bool always_writes; /* as in depend/written.h */
} ScratchArea;

typedef struct {
    VEC(const ScratchArea *) areas;
    CheckVec checks;
    bool is_unsettled; /* there might be more, if the trips of inner loops were known */
} Scratch;

/* Whatever else may touch an area has still to be kept apart from it. This also finds the addresses
 * of memory intrinsics whose length is no constant. */
Scratch find_scratch(Plan *plan, DependenceGraph *graph);

/* The area that an instruction reaches through `pointer`, or null. */
const ScratchArea *scratch_area_of(const Scratch *scratch, LLVMValueRef inst, LLVMValueRef pointer);
