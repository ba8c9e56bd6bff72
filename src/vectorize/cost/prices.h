/* What one instruction of a plan costs, in one layout. */
#pragma once

#include "vectorize/cost/candidate.h"

typedef struct {
    double vector, scalar; /* instructions to issue */
    double latency;
} Price;

typedef struct {
    Plan *plan;
    TargetInfo *target;
    Layout layout;
    Arena *scratch;
    double *frequency; /* by block id */
    const InstVec *users;
    bool has_fma;
    Price *prices; /* by instruction id */
} Model;

/* The caller frees its scratch arena. */
Model new_model(Plan *plan, TargetInfo *target, Layout layout);

static inline bool is_vector(const Model *model, const Inst *inst) {
    return model->plan->form == FORM_LINEAR && is_varying(inst);
}

bool has_multiply_add(const Plan *plan, TargetInfo *target);

Price price_of(const Model *model, const Inst *inst);

/* For one part. Masks count as wide as the data that they select. */
double registers_for(const Model *model, LLVMTypeRef element);
