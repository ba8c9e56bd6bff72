/* LLVM's vectorizer says what kind of obstacle it met. This finds the obstacle, to name it. */
#pragma once

#include "report/track/tracker.h"

void explain_llvm_refusal(const Census *census, const FoundLoop *found, const Heard *heard);

bool is_forbidden_to_vectorize(const IrLoop *loop);

/* The lanes of the instruction's result, or else of its first operand; 1 for a scalar. */
unsigned instruction_lanes(LLVMValueRef inst);

typedef VEC(LLVMValueRef) InstructionVec;
InstructionVec instructions_in(Arena *arena, const IrLoop *loop);
