/* Memory that is too large for the stack, for as long as a nest runs. If there is none to be had,
 * the source's nest must run. */
#pragma once

#include <llvm-c/Core.h>

#include <stdbool.h>

enum { SHELF_HEADER = 64 }; /* bytes at the start of a block, which is aligned to them */

/* Not in freestanding code, nor where the C library's names mean something of the program's own. */
bool has_shelf(LLVMValueRef function);

/* These add blocks after the builder's, which has no terminator yet, and leave it in the last.
 * `bytes` is an i64 that includes the header. The block is null if there is no memory. */
LLVMValueRef build_borrow(LLVMBuilderRef builder, LLVMValueRef bytes);
void build_give_back(LLVMBuilderRef builder, LLVMValueRef block);
