/* Test a uniform condition before its place is reached: once, or for all the trips of a loop. */
#pragma once

#include "plan/builder.h"
#include "plan/flow.h"

typedef struct {
    Builder b;          /* at the end of a block */
    const Region *loop; /* that this leads to, or null */
    Inst *back_edges;   /* of that loop, at most */
    Inst *holds;        /* all that has been required so far */
    Map copies;
} Ahead;

/* These return false if they cannot, and then leave only dead code. */
bool start_ahead(Ahead *ahead, Plan *plan, Block *block, const Region *loop);

/* Adds to `holds` something that implies the condition. */
bool require_ahead(Ahead *ahead, Inst *condition);
