/* Code for a schedule, beside the source's nest, which runs when the guard fails. */
#pragma once

#include "nest/order/schedule.h"

#include <isl/ast.h>

/* The loops that isl makes of a schedule. Null if the budget runs out. */
isl_ast_node *generate_loops(Model *model, Schedule schedule);

/* Why the new nest cannot be put in; or null. */
const char *objection_to_emitting(Model *model, Schedule schedule);

typedef struct {
    LLVMBasicBlockRef header;
    const SourceLoop *source;
    const char *role; /* null if it does just what that does */
    unsigned depth;
    bool is_outermost, is_kernel;
} MadeLoop;
typedef VEC(MadeLoop) MadeLoopVec;

typedef struct {
    MadeLoopVec loops;       /* outer ones come first */
    LLVMBasicBlockRef ahead; /* an empty block that leads to the guard */
} NewNest;

/* Leaves the function's analyses stale. */
NewNest emit_nest(Model *model, Schedule schedule, isl_ast_node *loops, Facts needs);
