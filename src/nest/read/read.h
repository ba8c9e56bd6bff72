/* From LLVM's IR to the model, in two steps. Neither changes the IR. */
#pragma once

#include "nest/model/model.h"

typedef struct Reader Reader;

/* Whether a loop has the plain shape and the plain instructions that the model takes. If not, says
 * why. This is quick. */
const char *objection_to_loop(Arena *arena, Analyses *analyses, IrLoop *loop);

/* Whether a pragma or a directive stands before a loop, or this stage has dealt with it. */
bool is_marked_loop(IrLoop *loop);
bool has_store(IrLoop *loop);
bool has_effectful_call(Analyses *analyses, IrLoop *loop);

/* Whether it writes through another pointer in each iteration of the loop around it: the next of a
 * table of rows, or one of several that are swapped. No check can tell all those apart. */
bool writes_changing_row(IrLoop *loop);

/* The blocks from the end of a loop to the start of the next, if nothing there keeps them apart. */
bool find_way_between(Arena *arena, Analyses *analyses, IrLoop *loop, IrLoop *next,
                      IrBlockVec *way);

/* Loops, facts and sites, for a run of loops that passed those tests. This needs no isl, and is
 * enough to tell whether a transformation is in prospect. Null if the model was refused. */
Reader *read_loops(Model *model, Analyses *analyses, IrLoopVec run);

/* Subscripts, statements, and all that the guard must test. */
bool read_statements(Reader *reader);
