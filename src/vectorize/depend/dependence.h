/* Whether iterations may run as the lanes of one vector, as far as memory is concerned. */
#pragma once

#include "vectorize/analysis/request.h"
#include "vectorize/depend/polynomial.h"

enum { MAX_LANES = 1024 };

/* fixed - per_lane * (lanes - 1) >= 0 */
typedef struct {
    Polynomial fixed, per_lane;
} Inequality;

/* Holds if any of its inequalities does. */
typedef struct {
    Inequality any[2];
    unsigned count;
} Check;

typedef VEC(Check) CheckVec;

/* Two accesses that touch the same memory in different iterations. */
typedef struct {
    LLVMValueRef earlier, later; /* in the order of the scalar loop */
    unsigned distance;           /* in iterations; 0 if they only might */
    bool has_lost_order;         /* a directive vouches for them, but only in source order */
} Conflict;

/* Two accesses that only a directive keeps apart. */
typedef struct {
    LLVMValueRef write, other, written_pointer, other_pointer;
    bool is_checkable; /* a run-time check would have done too */
    bool is_evident;   /* they do meet, and limit the lanes */
} TrustedPair;

typedef struct Dependences {
    Algebra algebra;
    unsigned max_lanes;
    Conflict limit;           /* what sets max_lanes, or rules out any */
    bool disproves_directive; /* that conflict is one that the user said there is not */
    CheckVec checks;          /* to be made before the loop; the scalar loop runs if one fails */
    unsigned overlap_checks;  /* the first so many; the others are for `exact_values` */
    Map exact_values;         /* from LLVM values to Polynomials, as wrapping.h says */
    bool relies_on_order;     /* some accesses may meet, and are safe only in the plan's order */
    bool is_repeatable;       /* running an iteration twice changes nothing in memory */
    Map disjoint;             /* for the plan: pairs that never meet, once the checks have passed */
    ValueVec restricted;      /* parameters that were assumed to be `restrict` */
    VEC(TrustedPair) trusted;
} Dependences;

/* Refuses the plan if no two lanes can run together. `speculation` may be null. */
Dependences *find_dependences(Plan *plan, const Request *request, const Speculation *speculation);

/* Whether a pointer is into an array of one iteration's own; or into any of several, as when two
 * rows take turns. */
bool is_private(const Plan *plan, LLVMValueRef pointer);

/* Allocated memory takes the type of what is stored in it, so a store may overwrite what a load of
 * another type has read. Loads of pointers, and from one place, are taken to be safe from that. */
bool may_be_retyped(const Plan *plan, LLVMValueRef load, LLVMValueRef load_pointer,
                    LLVMValueRef store_pointer);

void merge_into_checks(Dependences *dependences, Check check);

/* The table for each of whose entries a check must hold, or null. */
const Table *table_of_check(const Algebra *algebra, Check check);
bool is_scanned(const Dependences *dependences, const Table *table); /* whether any must */

/* What follows is shared by the files that do this. */

/* A value from `low` up to `low + slack`. The slack has no counter in it. */
typedef struct {
    Polynomial low, slack;
} Bounds;
Bounds bounds_of_address(Algebra *algebra, const Inst *address, IrLoop *loop,
                         PolynomialVec *assumed);

/* A load, a store, or one side of a memory intrinsic. */
typedef struct {
    const Inst *inst;
    LLVMValueRef origin, pointer;
    IrLoop *loop; /* the innermost around it */
    bool writes;
    int64_t bytes;
    Polynomial address, slack; /* as in Bounds */
    const Table *table;        /* that they use, or null */
    PolynomialVec assumed;     /* for `address` to be right */
    Scev *base;
} Reference;

static inline bool is_exact(const Reference *reference) {
    return reference->slack.terms.count == 0 && !reference->table;
}

bool share_inner_loop(const Reference *a, const Reference *b);

/* Looks for a proof that running `first` for all lanes and then `second` is as good as running
 * them iteration by iteration. The proof may rest on checks and on a limit to the lanes. */
typedef struct {
    CheckVec checks;
    unsigned max_lanes;
    bool never_overlap; /* not even within one iteration */
} Proof;
bool prove_independent(Algebra *algebra, const Reference *first, const Reference *second,
                       Proof *proof);

/* The same for the stronger claim that they never overlap. */
bool prove_apart(Algebra *algebra, const Reference *first, const Reference *second, Proof *proof);

/* The least distance at which that is plainly not so, or 0. It is negative if `first` is the one
 * in the earlier iteration. */
int find_evident_conflict(Algebra *algebra, const Reference *first, const Reference *second);
