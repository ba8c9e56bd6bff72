/* What one instruction of a plan costs, in one layout. */
#pragma once

#include "vectorize/cost/layout.h"

typedef struct {
    double vector, scalar; /* instructions to issue */
    double latency;
} Price;

typedef struct {
    Plan *plan;
    Layout layout;
    Arena *scratch;
    double *frequency; /* by block id */
    const InstVec *users;
    Price *prices; /* by instruction id */
} Model;

/* The caller frees its scratch arena. */
Model new_model(Plan *plan, Layout layout);

static inline bool is_vector(const Model *model, const Inst *inst) {
    return model->plan->form == FORM_LINEAR && is_varying(inst);
}

Price price_of(const Model *model, const Inst *inst);

/* For one part. Masks count as wide as the data that they select. */
double registers_for(const Model *model, LLVMTypeRef element);
