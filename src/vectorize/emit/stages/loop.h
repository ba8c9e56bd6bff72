#pragma once

#include "vectorize/emit/emitter.h"

struct Jam;
enum { JAMMED_STAGE = MAX_STAGES };
typedef struct {
    LLVMBasicBlockRef stage_headers[JAMMED_STAGE + 1];
    EmittedLoopVec inner_loops;
} Emission;

/* The part that needs the function's analyses, and leaves them valid. */
typedef struct Skeleton Skeleton;
Skeleton *prepare_emission(const Candidate *candidate, const struct Jam *jam,
                           const Dependences *dependences);

/* Puts the candidate's loops ahead of the original. The function's analyses are stale afterwards,
 * though the original IrLoop can still be read. */
Emission emit_prepared(Skeleton *skeleton);

/* `inner_back_edges` may be null, and the inner loop then counts as long. */
LLVMValueRef build_is_long_enough(LLVMBuilderRef builder, const Entry *entry, LLVMValueRef trips,
                                  LLVMValueRef inner_back_edges);
