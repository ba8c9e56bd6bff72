/* LLVM's remarks and errors, which reach the user through whichever tool runs the pass. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

typedef enum { LLVM_REMARK_PASSED, LLVM_REMARK_MISSED, LLVM_REMARK_ANALYSIS } LlvmRemarkKind;

/* For -Rpass and -fsave-optimization-record. `location` is a DILocation, or null. */
void emit_llvm_remark(LlvmRemarkKind kind, const char *pass, const char *name,
                      LLVMMetadataRef location, LLVMBasicBlockRef block, const char *message);

/* Fails the compilation, and leaves no output file. */
void emit_llvm_error(LLVMContextRef context, const char *message);

LLVM_C_EXTERN_C_END
