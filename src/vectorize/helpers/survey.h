/* A quick look at a loop and the functions that it calls: could it be vectorized if they were
 * inlined, and would that be worth a trial? */
#pragma once

#include "depend/loops.h"
#include "support/map.h"

enum { MAX_CALL_DEPTH = 6 };

/* Of some code with all its helpers inlined, less the paths that end the program. */
typedef struct {
    bool is_opaque;  /* something in it has no vector form */
    bool keeps_call; /* one is marked `noinline`, which the source's own loop must obey */
    unsigned size, arithmetic, accesses, math_calls;
    uint64_t frame;   /* the bytes of local arrays */
    unsigned helpers; /* the calls to inline */
    unsigned depth;   /* of those within each other */
} Survey;

/* Each function is surveyed once. */
typedef struct {
    Arena *arena;
    Analyses *analyses;
    Map functions;
    unsigned nesting;
} Surveyor;

/* Whether the instruction calls a function that may be inlined, and has nothing opaque in it. */
bool calls_helper(Surveyor *surveyor, LLVMValueRef inst);

/* Whether a function that its callers would have to inline passes that test. */
bool is_helper(Surveyor *surveyor, LLVMValueRef function);

static inline bool is_kept_call(LLVMValueRef call) {
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                        ir_attribute_kind("noinline"));
}

bool is_worth_a_trial(Surveyor *surveyor, IrLoop *loop, Survey *survey);
