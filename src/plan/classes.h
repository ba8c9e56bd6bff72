/* A search's elements, and tests of bytes that are best settled for all 256 values at once. */
#pragma once

#include "plan/plan.h"

/* The detail of an `element`: which of the plan's searched arrays, and how far behind it reads. */
enum { DETAILS_BEHIND = 10 };

static inline int64_t element_detail(unsigned stream, unsigned behind) {
    return (int64_t)behind * DETAILS_BEHIND + stream;
}

static inline unsigned stream_of(const Inst *element) {
    return (unsigned)(element->detail % DETAILS_BEHIND);
}

static inline unsigned behind_of(const Inst *element) {
    return (unsigned)(element->detail / DETAILS_BEHIND);
}

/* Turns each test of one byte that uses a table, or is long, into an `in-class`. Returns whether
 * that leaves no load but from fixed addresses. */
bool find_classes(Plan *plan);

/* The vector instructions that work out its classes as the program runs; 0 for constant ones. */
double work_for_classes(const Plan *plan);

/* x86 does that by pairs, in which Valgrind takes a byte for unset if its neighbour is. */
bool multiplies_bytes(const Plan *plan, const Inst *inst);

/* The members of one of the plan's classes, as 256 bits in a vector of 32 bytes. */
LLVMValueRef build_class(Plan *plan, LLVMBuilderRef builder, const Inst *test);
