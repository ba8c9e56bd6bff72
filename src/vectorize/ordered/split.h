/* A loop as two: a *front* that looks ahead in vectors and has no effect, and a *back* that does
 * what the source does, in its order. They take turns, a round of iterations at a time. */
#pragma once

#include "vectorize/ordered/counters.h"
#include "vectorize/ordered/slice.h"

typedef enum {
    SPLIT_SKIP,    /* the front finds the first rare path; the back runs the iterations before */
    SPLIT_STRANDS, /* no front: loops that each do some of the effects, and are split in turn */
    SPLIT_QUEUE,   /* the front lists the iterations that do anything, and the back runs those */
    SPLIT_BATCH,   /* the front computes values for all iterations, and the back uses them */
} SplitKind;

enum { MAX_STRANDS = 4, MAX_MARKS = 64 };
enum {
    LOOSE_ROUNDING = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                     LLVMFastMathAllowContract | LLVMFastMathApproxFunc
};

/* How the addresses of some accesses are bounded in one round. */
typedef enum {
    EXTENT_STEPPING, /* they move at a fixed rate, which may be zero */
    EXTENT_COUNTED,  /* they follow a counter */
    EXTENT_INDEXED,  /* they follow an index or a pointer, whose extremes the front notes */
    EXTENT_UNKNOWN,  /* of a store: the back looks at each address */
} ExtentKind;

/* Before the front has run. */
static inline bool is_bounded_in_advance(ExtentKind kind) {
    return kind == EXTENT_STEPPING || kind == EXTENT_COUNTED;
}

typedef struct {
    ExtentKind kind;
    LLVMValueRef access, pointer; /* the first; the others are a constant away from it */
    int64_t low, high;            /* the bytes that they cover, from that pointer */
    LLVMValueRef root;            /* the counter or index, of which the pointer is linear */
    Counted counted;              /* the root, if it is a counter */
    bool is_unsigned;
    bool steers; /* of loads: a stale value could lead to a stray read, a trap or a wrong bound */
} Extent;

/* The store might change what the front has loaded. Between strands, `load` is any access of the
 * earlier one, and `store` of the later. */
typedef struct {
    unsigned store, load; /* extents */
    bool is_within;       /* even in the store's own iteration */
} Hazard;

typedef struct {
    SplitKind kind;
    Body body;
    Roles roles;

    /* The rounds stop short of these, so that neither loop has them. */
    ValueVec counted_exits;
    LimitVec limits;
    bool runs_to_end; /* but for one at the latch, after which they may leave the loop themselves */

    NodeSet hits; /* that put an iteration in the queue; or that have an edge to a rare path */
    bool rejoins; /* some rare path leads on to the next iteration */
    bool has_firm_count; /* there are counted exits, and no such path changes when they are taken */
    bool is_in_place;    /* a counter follows loads that look back, as in removing duplicates */
    bool sets_errno;     /* the front may */

    Slice held; /* the fixed values that are computed ahead of the loop */
    Slice front, back;
    ValueVec columns; /* the values that the front hands to the back */
    bool has_index;   /* and the iteration's place in the round */
    bool has_marks; /* of a queue: a bit for each iteration says whether it is a hit, and nothing is
                       packed */

    VEC(Slice) strands;
    const Node *merged; /* whose stores must be taken apart before there can be strands; or null */

    VEC(Extent) extents;
    VEC(Hazard) hazards;
} Split;

static inline unsigned column_count(const Split *split) {
    return split->columns.count + (split->has_index && !split->has_marks);
}

static inline bool has_back(const Split *split) {
    return split->back.needed.count > 0;
}

static inline bool has_unknown_store(const Split *split) {
    vec_each (extent, split->extents)
        if (extent.kind == EXTENT_UNKNOWN)
            return true;
    return false;
}

/* For a slice whose owner is the Split. */
static inline bool hold_if_fixed(Slice *slice, LLVMValueRef value) {
    Split *split = slice->owner;
    if (role_of(&split->roles, value) != ROLE_FIXED)
        return false;
    need_value(&split->held, value);
    return true;
}

static inline bool is_unbounded(const Split *split) {
    return split->counted_exits.count + split->limits.count == 0;
}

static inline bool has_stretches(const Split *split) {
    return split->rejoins || split->is_in_place || is_unbounded(split);
}
