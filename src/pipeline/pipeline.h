/* What runs when. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

/* Adds Weft's passes for one place in LLVM's pipeline. */
void pipeline_fill(const PipelineSlot *slot);

/* The pass that `opt -passes=NAME` means, or null. */
const IrPass *pipeline_find_pass(const char *name);

/* Precedes each optional pass over a function, in any pipeline. */
bool pipeline_allows_llvm_pass(const char *name, size_t length, LLVMValueRef function);

/* Follows each pass that changed a function or a loop, in any pipeline. */
void pipeline_after_llvm_pass(const char *name, size_t length, LLVMValueRef function);

/* Lets the report follow every pass that this llvm::PassBuilder runs. */
void pipeline_watch(void *pass_builder);

LLVM_C_EXTERN_C_END
