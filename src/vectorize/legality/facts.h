/* -fweft-check-facts: have the vector code assert what the analyses have claimed, so that a false
 * fact fails a test even where the output happens to be right.
 *
 * The code calls the two functions of tests/facts/Inputs/checker.h. */
#pragma once

#include "plan/builder.h"
#include "vectorize/pass/pass.h"

typedef enum {
    FACT_RANGE,      /* of an integer, as the source has it */
    FACT_LATE_RANGE, /* the same in the linear plan, through private arrays */
    FACT_TRIPS,      /* of an inner loop, at most */
    FACT_NO_WRAP,    /* a value equals its polynomial */
    FACT_CONTIGUITY, /* each lane's address is where the kind of its access says */
} Fact;

static inline bool checks_facts(const PassContext *context) {
    return context->request->options.checks_facts;
}

/* In the lanes that are on. */
void build_fact_of_equality(Builder *b, Fact fact, Inst *actual, Inst *claimed);
void build_fact_of_address(Builder *b, const Inst *access, Inst *actual);
