/* Inlining once LLVM's inliner has had its turn, and the passes that would have followed it. */
#pragma once

#include "bridge/passes.h"

LLVM_C_EXTERN_C_BEGIN

/* Whether a function's body is the one that will run, and is of a kind that can be inlined. */
bool ir_is_inlinable(LLVMValueRef function);

/* Whether their target features, floating-point modes and sanitizers agree, and the call is of the
 * callee's own type. */
bool ir_suits_caller(Analyses *analyses, LLVMValueRef call);

/* As LLVM's inliner does it, with its remark under the name `pass`. A null one leaves no trace
 * outside the caller, not even in a profile's counts. */
bool ir_inline_as_llvm(LLVMValueRef call, const char *pass);

/* Runs ahead of whatever hoists code out of loops. It leaves the analyses up to date. */
typedef void Restraint(LLVMValueRef function, Analyses *analyses);

/* LLVM's passes for a function that has had calls inlined. The second runs them on each function
 * that has the attribute, which it takes away. */
void ir_simplify_inlined(Analyses *analyses, LLVMValueRef function, Restraint *restrain);
void slot_add_simplification(const PipelineSlot *slot, const char *attribute, Restraint *restrain);

/* No remark reaches the user while `work` runs. */
void ir_run_quietly(LLVMContextRef context, void (*work)(void *state), void *state);

LLVM_C_EXTERN_C_END
