/* Shared by the files that make up the import. */
#pragma once

#include "plan/builder.h"
#include "plan/import.h"

typedef struct {
    Plan *plan;
    LLVMMetadataRef serial_group;
    Map values;          /* LLVM value to Inst */
    Map private_derived; /* values outside the loop that are computed from a private alloca */
    bool is_search;
} Importer;

/* The plan's counterpart of a value that has been imported, or comes from outside the loop. */
Inst *imported(Importer *importer, LLVMValueRef value);

/* Imports a block's instructions. Its phis are left without operands. */
void import_instructions(Importer *importer, Block *block);

/* Imports one computation, for which is_computation holds. */
Inst *import_computation(Importer *importer, Builder *b, LLVMValueRef origin);

/* Whether values of the type can be the lanes of a vector. */
bool is_lane_type(LLVMTypeRef type);

bool leaves_loop(const Plan *plan, LLVMBasicBlockRef block);

/* Whether a loop with early exits does nothing but read and compute. If so, import_search adds
 * the test of those exits once all else is imported, or refuses the plan. */
bool is_search(const Plan *plan);
void import_search(Importer *importer);
