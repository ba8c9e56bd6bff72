/* Whether a load's value is at hand, and whether it is safe where the source does not make it. */
#pragma once

#include "plan/flow.h"

/* Whatever in `loop`, or in the whole plan if that is null, may change what it reads. In order. */
InstVec writers_of(Plan *plan, const Inst *load, const Region *loop);

/* The outermost loop throughout which it reads one value; or null. Its address comes from before
 * that loop, or from arithmetic and such loads in its own block. */
const Region *loop_of_one_value(Plan *plan, const Inst *load);

/* For a load in a loop's header: the value of the trip before that it equals; or null. */
Inst *value_from_last_trip(Plan *plan, const Inst *load);

/* Whether each trip of a divergent loop repeats it, so that a lane that has left can go on. */
bool is_safe_after_leaving(Plan *plan, const Inst *load, const Region *loop);

/* What can be read of the struct that a strided pointer leads to, in any iteration. Whatever lies
 * between two bytes that the loop is sure to touch can be. */
typedef struct {
    int64_t start, end;
    bool is_followed; /* by another struct, and so is readable to its end, unless it is the last */
} ReadablePart;
ReadablePart readable_part(Plan *plan, const Inst *pointer);

/* For a load in an inner loop: an earlier one of the same trip, after which it is safe; or null. */
Inst *access_that_vouches_for(Plan *plan, const Inst *load);

/* Whether each iteration makes it in the first trip of its loop, and all in one object. What lies
 * between the starts of two such rows can be read. */
bool starts_row_in_every_iteration(const Plan *plan, const Inst *load);

bool is_field_of(const Plan *plan, const Inst *inst, const Inst *pointer);
