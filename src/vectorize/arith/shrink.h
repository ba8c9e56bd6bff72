/* Shared by the pass that narrows lanes and its rules for single instructions. */
#pragma once

#include "vectorize/analysis/ranges.h"
#include "vectorize/pass/pass.h"

typedef struct {
    Plan *plan;
    LLVMTypeRef wide, narrow;
    const bool *narrow_arrays;
    unsigned known_ids; /* that covers no later instruction */
} Halving;

/* By id, the private arrays whose elements fit, and are only ever accessed for all lanes at one
 * index. Each row of lanes can then be packed into the first half of its place. */
bool *find_narrow_arrays(const Halving *h, Arena *arena, InstVec insts);

/* OP_SEXT or OP_ZEXT if that restores a wide value from its low half, or else OP_COUNT. */
Op restoring_extension(const Halving *h, const Inst *value);

/* Whether the low halves of its wide operands give its result, or the low half of a wide one. */
bool can_halve(const Halving *h, const Inst *inst);

/* Computes that from them, just ahead of `inst`, which is no phi. */
Inst *build_halved(const Halving *h, Inst *inst, InstVec operands);
