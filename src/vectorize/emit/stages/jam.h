/* Unroll and jam: one vector loop does the work of several iterations, or rows, of the loop around
 * it, so that what they all load is loaded once. */
#pragma once

#include "vectorize/emit/checks.h"

/* An input of the jammed plan that stands for a value of the first row, as a later row has it. */
typedef struct {
    Inst *copy;
    const Inst *first;
    unsigned row;
} RowInput;

typedef struct Jam {
    unsigned rows;
    Stage stage;
    double gain; /* over the first of the stages that do one row */
    const Plan *outer;
    const Dependences *between_rows, *within_row;
    VEC(RowInput) inputs;
} Jam;

/* The first row of a group runs the jammed stage, which covers whole vectors of all
 * its rows. Each row's own stages then go on from where that stopped. */
typedef struct {
    const Jam *jam;
    LLVMValueRef done, trips;      /* the row's slot of iterations done, and how many it has */
    LLVMValueRef rows_after;       /* the present one */
    Map steps;                     /* of the outer loop's inductions */
    LLVMValueRef pending, reached; /* slots: rows of the group still to come, and their progress */
    LLVMValueRef is_first;
    LLVMBasicBlockRef rest;
} JamEmitter;

/* Needs LLVM's analyses, and all of the emitter's invariants, so it comes between the two. */
JamEmitter prepare_jam(Emitter *e, const Jam *jam, LLVMBasicBlockRef preheader);

/* Ahead of the row's own checks, which it skips if it is finished. */
void emit_jam_shortcut(Emitter *e, JamEmitter *j, LLVMValueRef done, LLVMValueRef trips);

/* After those checks, and around the jammed stage. */
void emit_jam_start(Emitter *e, JamEmitter *j);
void emit_jam_end(Emitter *e, JamEmitter *j);
