/* How early each value of an iteration can be had, if no store changes what is loaded for it. */
#pragma once

#include "vectorize/ordered/body.h"

typedef enum {
    ROLE_FIXED,   /* ahead of the loop */
    ROLE_AHEAD,   /* for many iterations at once, before any of them has had an effect */
    ROLE_ORDERED, /* only in its turn */
} Role;

typedef struct {
    const Body *body;
    Map roles;
    NodeSet ordered_nodes; /* those that an ordered branch decides on */
} Roles;

Roles find_roles(const Body *body);
Role role_of(const Roles *roles, LLVMValueRef value);

/* Whether a value is computed from inductions and fixed values alone. */
bool follows_inductions(const Roles *roles, LLVMValueRef value);

/* Whether a load is from where a store of the loop goes, so that it may well read that. */
bool is_written_back(const Roles *roles, LLVMValueRef load);

/* Whether a load can be made ahead of the loop, but only once it is familiar (familiar.h). */
bool waits_until_familiar(const Body *body, LLVMValueRef load);
