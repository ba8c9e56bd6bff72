/* Code that takes the place of a call to flang's runtime. It is written as a function with the same
 * parameters, and then inlined. Whatever it does not handle, it passes on to the runtime. */
#pragma once

#include "bridge/ir.h"
#include "depend/values.h"
#include "formats/fortran_descriptor.h"

typedef struct {
    LLVMBuilderRef builder;
    LLVMContextRef context;
    LLVMValueRef call, function;
    LLVMBasicBlockRef runtime; /* makes the original call, and returns */
} StandIn;

typedef struct {
    const char *pass;   /* for -fweft-skip-pass */
    const char *prefix; /* of the routines' names */
    unsigned most_in_function;
    bool (*suits)(LLVMValueRef call);
    void (*build)(const StandIn *s); /* from the entry block on */
} Replacement;

/* Returns whether any call was replaced. */
bool replace_runtime_calls(LLVMModuleRef module, const Replacement *replacement);

/* The original call, with one argument changed. */
LLVMValueRef call_runtime_with(const StandIn *s, unsigned index, LLVMValueRef changed);

static inline LLVMValueRef argument(const StandIn *s, unsigned index) {
    return LLVMGetParam(s->function, index);
}

static inline LLVMValueRef number(const StandIn *s, unsigned bits, int64_t value) {
    return LLVMConstInt(LLVMIntTypeInContext(s->context, bits), (uint64_t)value, true);
}

static inline LLVMValueRef offset(const StandIn *s, LLVMValueRef pointer, LLVMValueRef bytes) {
    return BUILD(s, GEP2, LLVMInt8TypeInContext(s->context), pointer, &bytes, 1);
}

/* A pointer if `bits` is 0. */
LLVMValueRef load_field(const StandIn *s, LLVMValueRef descriptor, unsigned at, unsigned bits);
void store_field(const StandIn *s, LLVMValueRef descriptor, unsigned at, LLVMValueRef value);

/* Of a descriptor on the stack, by its type; otherwise -1. */
int rank_on_stack(LLVMValueRef descriptor, bool *has_addendum);

LLVMBasicBlockRef add_block(const StandIn *s);
void go_on_if(const StandIn *s, LLVMValueRef condition, LLVMBasicBlockRef otherwise);

/* Or else the runtime does the work. */
void require(const StandIn *s, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b);

/* A loop that counts from 0, and makes at least one trip. `end_loop` returns its latch's branch. */
LLVMValueRef begin_loop(const StandIn *s);
LLVMValueRef end_loop(const StandIn *s, LLVMValueRef counter, LLVMValueRef trips);
