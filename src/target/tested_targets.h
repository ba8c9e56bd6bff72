/* Weft emits vector code only for the targets that its tests run on. */
#pragma once

#include "bridge/target.h"

bool is_for_x86(LLVMValueRef function);

/* Why a function's loops are left to LLVM, in words for the report; null if they are not. */
const char *objection_to_target(LLVMValueRef function, TargetInfo *target);
