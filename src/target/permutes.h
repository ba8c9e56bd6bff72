/* Moving the elements of a vector by amounts that are known only at run time. LLVM's IR has no
 * such operation, so each instruction set has its own. */
#pragma once

#include "target/machine.h"

typedef struct {
    const Machine *machine;
    LLVMBuilderRef builder;
} Permuter;

/* Element `indices[i]` of a table. Both are vectors of the same integers. An index past the table
 * gives any value. */
LLVMValueRef build_lookup(Permuter p, LLVMValueRef table, LLVMValueRef indices);

/* The instructions that this takes; infinite if it cannot be done. */
double lookup_cost(const Machine *machine, unsigned entries, unsigned element_bytes,
                   unsigned lanes);

/* Lane i gets lane (i + by) modulo the length, of a vector of integers. `by` is a 32-bit integer
 * below that length. */
LLVMValueRef build_rotation(Permuter p, LLVMValueRef vector, LLVMValueRef by);

/* The instructions that this takes, if `by` stays the same; 0 if it cannot be done. */
unsigned rotation_cost(const Machine *machine, unsigned lanes, unsigned element_bytes);
