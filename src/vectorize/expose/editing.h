/* What the rewrites of this folder share. Looking at a loop changes nothing; editing isolates it.
 */
#pragma once

#include "vectorize/expose/expose.h"

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    Evolution *evolution;
    LLVMBasicBlockRef header, latch;
    ValueVec insts, phis; /* the loop's, and its header's; empty if it is too large or odd */

    /* From start_editing */
    LLVMBuilderRef builder; /* at the end of the preheader */
    LLVMBasicBlockRef preheader;
    LLVMValueRef has_traps; /* from set_copy_apart; null if that does not matter */
} Edit;

Edit look_at_loop(Arena *arena, Analyses *analyses, IrLoop *loop);
void start_editing(Edit *edit);
LLVMBasicBlockRef finish_editing(Edit *edit); /* returns the header */

/* Within one iteration, and by its operands alone. */
bool is_computed_from(const Edit *edit, LLVMValueRef value, LLVMValueRef source);

bool compares_floats(const Edit *edit);
LLVMValueRef build_variable(const Edit *edit, LLVMTypeRef type); /* on the stack */

/* A phi in the header. Its value from the latch is left to set_value_at_latch. */
LLVMValueRef add_carried(Edit *edit, LLVMValueRef first);
void set_value_at_latch(const Edit *edit, LLVMValueRef phi, LLVMValueRef next);

/* Makes a copy of the loop, for LLVM to look after, that runs if `condition` holds; or if
 * traps are on, since a compare that becomes a minimum no longer passes a NaN quietly. */
IrLoop *set_copy_apart(Edit *edit, LLVMValueRef condition, const char *role);
