/* -fweft-check-directives: a loop whose directive makes a promise runs one iteration at a time, and
 * tells runtime/shadow.h of each access.
 *
 *     check.c       the pass: which loops, and what is inlined into them
 *     sites.c       which accesses the promise is about, and in what order a vector runs them
 *     instrument.c  the calls */
#pragma once

#include "bridge/ir.h"
#include "bridge/loops.h"
#include "report/sources.h"

/* It must follow the passes that record directives. */
extern const IrPass pass_check_directives;

/* Says that nothing is checked: at -O0, directives leave no trace. */
extern const IrPass pass_check_nothing;

typedef struct {
    LLVMValueRef inst, address, size;
    bool is_write;
    unsigned excuse;         /* as in WeftSite */
    unsigned rank, position; /* that of its statement in the source, and its own in the code */
} Site;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    Sources *sources;
    LLVMValueRef function;
    IrLoop *loop;
    VEC(Site) sites;
    unsigned grain;
    VEC(LLVMValueRef) renewals; /* calls that start an object's life, and allocas */
} CheckedLoop;

void find_sites(CheckedLoop *checked);
void instrument_loop(const CheckedLoop *checked);

/* How many of a call's first arguments multiply to the bytes that it allocates; 0 if it is no such
 * call. */
unsigned allocation_factors(LLVMValueRef inst);
