/* How the tests of <ctype.h> look in LLVM's IR, with glibc. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

/* The macros of <ctype.h> call a function for the place of a pointer to their table. Both are
 * harmless anywhere, but LLVM moves neither past an exit. */
bool finds_ctype_table(LLVMValueRef inst);
bool is_ctype_table(LLVMValueRef value);

/* What such a function as isalpha tests in glibc's table; 0 for any other instruction. C++ has no
 * macros for them. */
unsigned ctype_bit(LLVMValueRef inst);
