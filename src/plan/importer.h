/* Shared by the files that make up the import. Each calls only those above it here. */
#pragma once

#include "plan/builder.h"
#include "plan/import.h"

typedef struct {
    Plan *plan;
    LLVMMetadataRef serial_group;
    Map values;          /* LLVM value to Inst */
    Map private_derived; /* values outside the loop that are computed from a private alloca */
    Map split;           /* instructions on short vectors, to an InstVec of their elements */
} Importer;

/* import_values.c */

/* The plan's counterpart of a value that has been imported, or comes from outside the loop. */
Inst *imported(Importer *importer, LLVMValueRef value);

/* Imports one computation, for which is_computation holds. */
Inst *import_computation(Importer *importer, Builder *b, LLVMValueRef origin);

Inst *import_with_operands(Importer *importer, Builder *b, LLVMValueRef origin); /* or a call */

/* The operation that `origin` does, on other operands. */
Inst *import_operation(Builder *b, LLVMValueRef origin, LLVMTypeRef type, InstVec operands);

/* A load of `type`, or a store of `value`, `offset` bytes into what `origin` accesses. */
Inst *import_access(Importer *importer, Builder *b, LLVMValueRef origin, unsigned offset,
                    LLVMTypeRef type, Inst *value);

void import_carried_value(Importer *importer, Builder *b, LLVMValueRef phi);

unsigned ir_value_operand_count(LLVMValueRef inst); /* all but a callee */

/* Whether values of the type can be the lanes of a vector. */
bool is_lane_type(LLVMTypeRef type);
bool has_lane_types(LLVMValueRef inst); /* its result and its operands */

/* Whether an instruction is only a hint. */
bool is_hint(LLVMValueRef inst);

/* Whether a branch or switch leads to `destination`. */
Inst *build_goes_to(Importer *importer, Builder *b, LLVMValueRef terminator,
                    LLVMBasicBlockRef destination);

/* import_elements.c */

/* An element's phi has the element's index as its detail until it has operands.
 * import_split_instruction returns the instruction's value, if that is no vector. */
void find_split_vectors(Importer *importer);
Inst *import_split_instruction(Importer *importer, Builder *b, LLVMValueRef origin);
Inst *imported_element(Importer *importer, LLVMValueRef value, unsigned index); /* or a scalar */

/* import_inst.c */

/* Imports a block's instructions. Its phis are left without operands. */
void import_instructions(Importer *importer, Block *block);

/* Finds the inputs of a run that has its instructions. `arrivals` maps a phi to its value. */
Inst *build_serial(Importer *importer, Builder *b, SerialRun *run, const Map *arrivals);

/* import_failures.c and import_search.c */

/* Whether a block outside the loop is never reached, or ends the program. Once all else is
 * imported, import_failures adds what happens there to each block that leads to one. */
bool is_dead_end(const Plan *plan, LLVMBasicBlockRef block);
void import_failures(Importer *importer, Block *block);

/* Makes all of the plan, if the loop is a search. If not, the plan is fit only to be refused. */
bool import_search(Importer *importer);

/* search_state.c. `exits` are the conditions under which a lane leaves. */
struct Search;
void simplify_search_state(const Importer *importer, struct Search *search, InstVec exits);
