/* What LLVM would do for a loop that has just lost its calls, as far as counting its trips needs.
 */
#pragma once

#include "depend/loops.h"

/* Folds phis, hoists what stays the same to the end of `ahead`, and carries in a register what one
 * store keeps in memory. The loads of the blocks that dominate `certain` are known to be safe
 * there. The function's analyses are renewed. */
void keep_in_registers(Arena *arena, Analyses *analyses, IrLoop *loop, LLVMBasicBlockRef ahead,
                       LLVMBasicBlockRef certain);
