/* The range of each of a plan's integers, through its loops and private arrays. */
#pragma once

#include "plan/plan.h"

typedef struct Range {
    int64_t least, greatest;
} Range;

/* As a signed number, in the lanes where the value counts; empty for one that is always poison.
 * Nothing is known of what a pass has built since its first question. */
Range range_of_integer(Plan *plan, const Inst *value);

/* OP_SEXT or OP_ZEXT if that restores an integer from its low `bits`, or else OP_COUNT. */
Op extension_from(Plan *plan, const Inst *value, unsigned bits);

/* An interleaved private array has the range of its elements. That takes knowing, for each of the
 * plan's accesses, which one it is to; the first of these is null for any other memory. */
const Inst *private_array_of(const Inst *access);
bool can_trace_private_accesses(InstVec insts);

/* Of what `inst` computes from operands in these ranges. False if it is no arithmetic. */
bool range_of_arithmetic(const Plan *plan, const Inst *inst, Range a, Range b, Range *result);

static const Range NO_VALUE = {INT64_MAX, INT64_MIN};

static inline bool is_empty(Range range) {
    return range.least > range.greatest;
}

static inline Range hull(Range a, Range b) {
    return (Range){a.least < b.least ? a.least : b.least,
                   a.greatest > b.greatest ? a.greatest : b.greatest};
}

static inline Range signed_values(unsigned bits) {
    int64_t greatest = bits < 64 ? (INT64_C(1) << (bits - 1)) - 1 : INT64_MAX;
    return (Range){-greatest - 1, greatest};
}

static inline Range unsigned_values(unsigned bits) {
    return (Range){0, bits < 63 ? (INT64_C(1) << bits) - 1 : INT64_MAX};
}

static inline bool is_within(Range part, Range whole) {
    return part.least >= whole.least && part.greatest <= whole.greatest;
}

/* These are over the integers. What overflows 64 bits may be anything. */
Range range_of_sum(Range a, Range b);
Range range_of_product(Range a, Range b);
