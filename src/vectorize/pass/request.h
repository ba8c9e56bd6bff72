/* What the source asks of a loop, read from its metadata. */
#pragma once

#include "bridge/loops.h"
#include "report/warn.h"
#include "target/function_options.h"

typedef struct {
    const char *directive; /* its name, or null if no front end has described one */
    SourcePlace place;

    bool is_forbidden;     /* by a pragma, or because the loop is vectorized already */
    bool is_demanded;      /* vectorize whatever it costs */
    bool is_optional;      /* but for that: the directive only makes a promise */
    bool wants_warning;    /* if it stays scalar */
    bool is_variant;       /* it runs the lanes of a `declare simd` function */
    unsigned safe_lanes;   /* iterations that the user vouches for; 0 for no such promise */
    bool ignores_unproven; /* only proven dependences count */
    bool assumes_restrict; /* of any parameter; only to check advice */
    bool is_among_many;    /* its function has had many loops vectorized, so its code stays small */
    bool may_reorder;      /* floating-point reductions */
    unsigned width;        /* 0 leaves it to the cost model */
    unsigned interleave;   /* likewise */
    unsigned typical_trips;       /* by a pragma or a profile; or 0 */
    bool has_mean_trips;          /* which are then a profile's, and may never occur themselves */
    unsigned reduction_operators; /* a set of ReductionOperator */

    LLVMMetadataRef source_order; /* the property, whose operands from 1 on are access groups */
    LLVMMetadataRef call_orders;  /* likewise a property, or null */
    LLVMMetadataRef serial_group, repeated_group, nontemporal_group;

    Options options; /* those that the loop's own file was compiled with */
} Request;

Request read_request(IrLoop *loop);

static inline bool is_vouched(const Request *request) {
    return request->safe_lanes > 0;
}

static inline bool allows_vector_math(const Request *request) {
    return is_vouched(request) && !request->is_optional;
}

static inline bool is_directed(const Request *request) {
    return request->is_demanded || request->ignores_unproven;
}
