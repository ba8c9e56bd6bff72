/* Moving the elements of a vector by amounts that are known only at run time. LLVM's IR has no
 * such operation, so each instruction set has its own. */
#pragma once

#include "target/machine.h"

typedef struct {
    const Machine *machine;
    LLVMBuilderRef builder;
} Permuter;

/* Byte `indices[i]` of a table of 16, 32 or 64, for a power of two of indices. An index past the
 * table gives any byte. Needs Machine.looked_up_bytes. */
LLVMValueRef build_byte_lookup(Permuter p, LLVMValueRef table, LLVMValueRef indices);

/* Likewise for one register of 32-bit words, 8 or 16. Needs as many Machine.permuted_words. */
LLVMValueRef build_word_lookup(Permuter p, LLVMValueRef words, LLVMValueRef indices);

/* Lane i gets lane (i + by) modulo the length, of a vector of integers. `by` is a 32-bit integer
 * below that length. */
LLVMValueRef build_rotation(Permuter p, LLVMValueRef vector, LLVMValueRef by);

/* The instructions that this takes, if `by` stays the same; 0 if it cannot be done. */
unsigned rotation_cost(const Machine *machine, unsigned lanes, unsigned element_bytes);
