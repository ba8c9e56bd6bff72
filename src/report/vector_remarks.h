/* The remarks that any vectorizer makes, in the user's own terms. Weft's and LLVM's share them. */
#pragma once

#include "report/report.h"

/* A later attempt has the last word. */
void report_forget_refusals(Report *report);

/* Forgets refusals too. Costs are for one iteration of the source loop. */
void report_vectorized(Report *report, unsigned lanes, double scalar_cost, double vector_cost);

/* The calls that a vector loop makes one lane at a time, if there are any. */
void report_scalar_calls(Report *report, const LLVMValueRef *calls, unsigned count);

/* Makes a copy of a loop's report, from before it was vectorized, that of its remainder. */
void report_as_remainder(Report *report);

/* Whether the report says that the loop was vectorized, or why not. */
bool has_vector_verdict(Report *report);
bool is_spare_loop(Report *report); /* a remainder or a fallback */

/* `later` touches what `earlier` touched `distance` iterations before; 0 if that is only feared. */
void report_dependence(Report *report, LLVMValueRef earlier, LLVMValueRef later, uint64_t distance);

/* For a phi in the loop's header that is neither a counter nor a reduction. */
void report_recurrence(Report *report, const IrLoop *loop, LLVMValueRef phi);

void report_float_order(Report *report, LLVMValueRef operation);
void report_scalar_call(Report *report, LLVMValueRef call);
void report_ordered_access(Report *report, LLVMValueRef access);
void report_obstacle(Report *report, const char *reason, LLVMValueRef culprit); /* may be null */

typedef enum {
    BY_UNIT_STRIDE,
    BY_MASK,
    BY_STRIDE,
    BY_INDEX,
    BY_ONE_FOR_ALL,
    BY_SCALARS
} AccessForm;

typedef struct {
    LLVMValueRef instruction;
    AccessForm form;
    bool is_store;
} ReportedAccess;
typedef VEC(ReportedAccess) ReportedAccessVec;

/* Accesses of one kind at one place in the source count once. */
void report_accesses(Report *report, ReportedAccessVec accesses);

/* What a header phi receives from within its loop, or from before it. */
LLVMValueRef phi_input(const IrLoop *loop, LLVMValueRef phi, bool from_inside);

/* The address of a load or store, and the pointer that it is an offset from. */
LLVMValueRef access_address(LLVMValueRef access);
LLVMValueRef access_base(LLVMValueRef access);
