#pragma once

#include "plan/plan.h"

/* Past these, a nest is refused before any real work is done on it. */
enum { MAX_NEST_DEPTH = 64, MAX_NEST_BLOCKS = 20000, MAX_NEST_INSTRUCTIONS = 100000 };

/* With the loop's surroundings, and no blocks yet. */
Plan *plan_new(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop);

/* Models one iteration of `loop`. The plan may come back refused.
 *
 * Each header phi becomes an unclassified `carried` and its `carry`, and each value used after the
 * loop a `last`. Accesses in `serial_group`, an access group or null, run lane by lane. */
Plan *plan_import(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop,
                  LLVMMetadataRef serial_group);

/* Whether an instruction is a pure function of its operands that has a vector form. */
bool is_computation(const Plan *plan, LLVMValueRef inst);

/* Whether a block of the loop has an edge out of it, after which the program goes on. */
bool leaves_loop(const Plan *plan, LLVMBasicBlockRef block);

bool ir_uses_any(LLVMValueRef inst, const Map *values);

/* An access group, a list of them, or null. */
LLVMMetadataRef ir_access_groups(LLVMValueRef inst);

/* Whether an instruction's !llvm.access.group has `group`, which may be null. */
bool is_in_access_group(LLVMValueRef inst, LLVMMetadataRef group);

/* The name of the intrinsic that an instruction calls, with no type suffix; or "". */
const char *ir_intrinsic_name(LLVMValueRef inst);

/* Whether reading past an object, even within an aligned block, would be reported or would trap. */
bool checks_every_byte(LLVMValueRef function);
