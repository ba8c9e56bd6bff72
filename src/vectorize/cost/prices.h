/* What one instruction of a plan costs, in one layout. */
#pragma once

#include "vectorize/cost/layout.h"

#include <math.h>

typedef struct {
    double vector, scalar; /* instructions to issue */
    double latency;
} Price;

static const double CALL_COST = 80; /* instructions, for a function that nothing is known of */

/* For one trip of a loop. */
static inline double cycles_to_issue(const Machine *machine, double vector, double scalar,
                                     bool is_wide) {
    double vector_rate = is_wide ? machine->wide_issue_rate : machine->vector_issue_rate;
    return fmax(1, fmax(vector / vector_rate, (vector + scalar) / machine->issue_rate));
}

/* In instructions. Most accesses of WIDE_BITS straddle two cache lines. */
static const double SPLIT_LOAD_COST = 1, SPLIT_STORE_COST = 2;

typedef struct {
    Plan *plan;
    Layout layout;
    bool is_wide;
    Arena *scratch;
    double *frequency; /* by block id */
    const InstVec *users;
    bool mixes_lanes; /* lane_order.h */
    Price *prices;    /* by instruction id */
} Model;

/* The caller frees its scratch arena. */
Model new_model(Plan *plan, Layout layout);

static inline bool is_vector(const Model *model, const Inst *inst) {
    return model->plan->form == FORM_LINEAR && is_varying(inst);
}

Price price_of(const Model *model, const Inst *inst);

/* For one part. Masks count as wide as the data that they select. */
static inline double registers_for(const Model *model, LLVMTypeRef element) {
    if (type_is_void(element))
        return 0;
    unsigned bits = type_is_bool(element) ? 8 : type_bits(model->plan, element);
    return ceil((double)(bits * model->layout.width) / model->plan->machine.vector_bits);
}
