/* What runs when. */
#pragma once

#include "bridge/loops.h"

LLVM_C_EXTERN_C_BEGIN

/* Adds Weft's passes for one place in LLVM's pipeline. */
void pipeline_fill(const PipelineSlot *slot);

/* The pass that `opt -passes=NAME` means, or null. */
const IrPass *pipeline_find_pass(const char *name);

/* One run of a pass over a function or a loop, in any pipeline. */
typedef struct {
    const char *name; /* not terminated */
    size_t name_length;
    LLVMValueRef function;
    IrLoop *loop; /* or null */
    Analyses *analyses;
} LlvmPass;

bool pipeline_allows_llvm_pass(const LlvmPass *pass); /* asked only of optional ones */
void pipeline_before_llvm_pass(const LlvmPass *pass);
void pipeline_after_llvm_pass(const LlvmPass *pass, bool has_changed);

/* Lets the report follow every pass that this llvm::PassBuilder runs. */
void pipeline_watch(void *pass_builder);

LLVM_C_EXTERN_C_END
