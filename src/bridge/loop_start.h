/* What a loop's place in the source is worked out from. */
#pragma once

#include "bridge/loops.h"

LLVM_C_EXTERN_C_BEGIN

/* Where LLVM takes the loop to start, or null. */
LLVMMetadataRef ir_loop_start(const IrLoop *loop);

/* By its debug information. */
bool ir_is_written_in_fortran(LLVMValueRef function);

LLVM_C_EXTERN_C_END
