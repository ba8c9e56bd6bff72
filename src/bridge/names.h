/* The names of instructions, and those that C++ mangles. */
#pragma once

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>

LLVM_C_EXTERN_C_BEGIN

const char *ir_opcode_name(LLVMValueRef instruction);

/* A function's name, without the scope and parameters that C++ mangles into it. */
void ir_base_name(LLVMValueRef function, char *name, size_t size);

/* The caller frees the result. A name that is not mangled is copied. */
char *demangled_name(const char *symbol);

LLVM_C_EXTERN_C_END
