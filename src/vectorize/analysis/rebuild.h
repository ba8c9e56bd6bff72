/* Compute a value again at an earlier place. */
#pragma once

#include "plan/builder.h"
#include "plan/flow.h"

typedef struct {
    Builder b;          /* at the end of a block */
    const Region *loop; /* that this leads to, whose first trip is meant; or null */
    bool is_sure;       /* that the source computes the same, so that its flags hold */
    bool makes_scalars; /* from uniform stand-ins. Any place will do that the value could have */
    Map copies;         /* of values; the caller may put in stand-ins */
    unsigned depth;
} Rebuilder;

/* Null if that takes more than arithmetic that cannot trap. Only dead code is left then. */
Inst *rebuild(Rebuilder *r, Inst *value);
