/* Code for checks. Nothing in it wraps around: a term too large to compute exactly fails them. */
#pragma once

#include "depend/checks.h"

/* The expressions to expand first, while LLVM's analyses are still valid. */
ScevVec inputs_of_checks(const Nest *nest, CheckVec checks);

typedef struct {
    Nest *nest;
    CheckVec checks;
    unsigned lanes;
    LLVMBuilderRef builder;
    LLVMTypeRef type;
    LLVMValueRef *symbols; /* by number */
    LLVMValueRef fits;     /* whether all terms so far are small enough */
    LLVMValueRef is_short; /* if this is set and holds, only `fewer_lanes` will run at once */
    unsigned fewer_lanes;
    bool has_scanned; /* whether set_ends has been called for each table that needs it */
} Checker;

/* `inputs` maps each of those expressions to its value. */
Checker start_checks(Nest *nest, CheckVec checks, unsigned lanes, LLVMBuilderRef builder,
                     const Map *inputs);

void set_ends(Checker *c, const Table *leader, LLVMValueRef least, LLVMValueRef greatest);

/* `so_far`, and the checks on one entry of a table; or, with null for both, those on no table.
 * Until `has_scanned` it leaves out those that follow scans. After, of those on no table, the
 * others. */
LLVMValueRef build_checks(Checker *c, const Table *table, LLVMValueRef entry, LLVMValueRef so_far);
