/* What one instruction reads or writes, as a polynomial in the counters of its nest. */
#pragma once

#include "depend/clobbers.h"
#include "depend/subscripts.h"

/* A load, a store, one side of a memory intrinsic, or a call that may touch anything. */
typedef struct {
    LLVMValueRef origin, pointer; /* the pointer is null for such a call */
    IrLoop *loop;                 /* the innermost around it */
    bool writes;
    int64_t bytes; /* 0 if not known */
    Scev *base;    /* the pointer that its address is an offset from */

    /* From find_address. It starts at most `slack` bytes past `address`, which may be unknown. */
    Polynomial address, slack;
    bool fills_slack;      /* the slack is the rest of its length, and no doubt about its address */
    const Table *table;    /* that they use, or null */
    PolynomialVec assumed; /* not to be negative, for those to be right */

    const void *owner; /* for the user */
} Reference;
typedef VEC(Reference) ReferenceVec;
typedef VEC(const Reference *) ReferenceList;

/* Appends those of a load, a store or a memory intrinsic, with unknown addresses. False for any
 * other instruction, and for an atomic one that orders others. */
bool add_references(Nest *nest, LLVMValueRef inst, ReferenceVec *references);

void find_address(Nest *nest, Reference *reference);

/* For `(c ? a : b)[i]`, one for a[i] and one for b[i], with their addresses. None for any other. */
ReferenceVec alternatives_of(Nest *nest, const Reference *reference);

/* The same reference, with any index from a table taken to be anywhere between the table's least
 * and greatest entry. So it may use any number of them. Pointers are left as they are.
 * `reference` must stay in place. */
const Reference *bounded_by_scans(Nest *nest, const Reference *reference);

static inline bool is_exact(const Reference *reference) {
    return !reference->address.is_unknown && reference->slack.terms.count == 0 && !reference->table;
}

/* By alias analysis alone, in any two iterations. */
bool may_alias(Nest *nest, const Reference *a, const Reference *b, TypeRule rule);

/* Whether one loop inside a root holds both. */
bool share_inner_loop(const Nest *nest, const Reference *a, const Reference *b);
