/* Indices that go round a few elements, as in `key[i % 4]`. */
#pragma once

#include "plan/match.h"

/* How many elements there are, if any so many neighbouring lanes read them all; otherwise 0. */
static inline unsigned period_of_index(const Inst *index) {
    enum { LONGEST_PERIOD = 64 };
    int64_t last;
    if (index->op != OP_AND || !is_constant(unspread(operand(index, 1)), &last) || last <= 0 ||
        last >= LONGEST_PERIOD || last & (last + 1))
        return 0;
    Shape counter = unspread(operand(index, 0))->shape;
    return counter.kind == SHAPE_STRIDED && counter.stride % 2 != 0 ? (unsigned)last + 1 : 0;
}
