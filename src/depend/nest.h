/* The loops that are analysed together, and the symbols that their polynomials are written in. */
#pragma once

#include "depend/tables.h"
#include "support/map.h"

#include <llvm-c/Target.h>

/* The iteration number of a loop in the nest, counted from 0, or a value that is fixed before the
 * nest starts. */
typedef struct {
    IrLoop *counted; /* the loop that it counts, or null */
    Scev *value;     /* otherwise; a narrow integer stands for its sign extension */
    bool is_outer_counter;
    double typical;       /* 0 for whatever is usual for its kind */
    const Table *table;   /* if the value is any one of its entries */
    const Table *scanned; /* if it is the least or the greatest entry of this leader's fields */
    bool is_greatest;
} Symbol;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    Evolution *evolution;
    LLVMValueRef function;
    LLVMTargetDataRef layout;
    IrLoopVec roots; /* one loop, or several with one parent, each dominated by the first's entry */

    /* A user may set these before it asks anything. */
    Scev *back_edges;     /* of the first root, if it is to run past exits that end the program */
    bool ends_at_latches; /* count the trips of each loop as if it had no other exit */
    TableVec tables;

    VEC(Symbol) symbols;
    Map symbol_numbers, last_iterations, scopes, bounded_references;
} Nest;

/* Neighbours of `root` that follow it may be added to `roots`. The nest is valid for as long as
 * `evolution` is, and nothing in this folder changes the IR but build_checks. */
Nest *nest_new(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *root);

static inline IrLoop *first_root(const Nest *nest) {
    return nest->roots.items[0];
}

/* The root that holds a loop; null if it is outside the nest. */
IrLoop *root_around(const Nest *nest, const IrLoop *loop);

static inline IrLoop *innermost_around(const Nest *nest, LLVMValueRef inst) {
    return ir_loop_of_block(nest->analyses, LLVMGetInstructionParent(inst));
}

static inline unsigned bits_of_scev(const Nest *nest, Scev *scev) {
    return (unsigned)LLVMSizeOfTypeInBits(nest->layout, scev_type(scev));
}

unsigned symbol_number(Nest *nest, Symbol symbol);

/* Its value for sizes and positions typical of a nest in mid-run. */
double typical_value_of(const Nest *nest, unsigned number);

/* Whether a value looks like a stride from one of Fortran's array descriptors. */
bool may_be_byte_stride(LLVMValueRef value);
