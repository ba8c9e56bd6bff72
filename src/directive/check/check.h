/* -fweft-check-directives: a loop whose directive makes a promise runs one iteration at a time, and
 * tells runtime/shadow.h of each access. So does any function while such a loop is calling it.
 *
 *     check.c       the pass: which loops, and what is inlined into them
 *     sites.c       which accesses the promise is about, and in what order a vector runs them
 *     instrument.c  the calls */
#pragma once

#include "bridge/ir.h"
#include "bridge/loops.h"
#include "depend/loops.h"
#include "report/sources.h"

/* It must follow the passes that record directives. */
extern const IrPass pass_check_directives;

/* Says that nothing is checked: at -O0, directives leave no trace. The driver asks for -O1. */
extern const IrPass pass_check_nothing;

typedef struct {
    LLVMValueRef inst, address, size; /* a call has neither of the last two */
    bool is_write;                    /* a call may be one */
    unsigned excuse, duties;          /* as in runtime/shadow.h */
    unsigned rank, position; /* that of its statement in the source, and its own in the code */
} Site;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    Sources *sources;
    LLVMValueRef function;
    IrLoop *loop; /* null for the whole function, as a callee */
    VEC(Site) sites;
    unsigned grain;
    ValueVec renewals; /* calls that start an object's life, and allocas */
} CheckedCode;
typedef VEC(CheckedCode) CheckedCodeVec;

void find_loop_sites(CheckedCode *checked);
void find_callee_sites(CheckedCode *checked);

/* Returns whether there was anything to watch. */
bool instrument_function(const CheckedCode *callee, CheckedCodeVec loops);

/* How many of a call's first arguments multiply to the bytes that it allocates; 0 if it is no such
 * call. */
unsigned allocation_factors(LLVMValueRef inst);
