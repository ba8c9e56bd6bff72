/* Copies of a loop's loads, and of what follows from them, in a prelude ahead of it. A copy reads
 * the load's address only if the loop is sure to; otherwise it reads a stack slot. */
#pragma once

#include "vectorize/legality/speculation.h"

/* Some of a value's users take another in its place: its hoisted copy, or a constant. */
typedef struct {
    LLVMValueRef original, substitute;
    ValueVec users, changed_users;
} Substitution;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef block;    /* that it is in */
    LLVMValueRef last_original; /* of that block, but for its branch; or null */
    ValueVec insts;             /* the last first */
    LLVMValueRef harmless;      /* the stack slot */
    ValueVec stores;
    ValueVec originals; /* of the copies */
    Map sources;        /* the address that a value is loaded from, through casts and phis */
    Map doubtful; /* copies that the first iteration might not agree with, and no address may use */
    Map reached;  /* a block to the condition under which the first iteration runs it */
    VEC(Substitution) substitutions;
    Speculation *result;
} Prelude;

/* The value itself if it is from outside the loop; null if it has no copy. */
LLVMValueRef copy_of(const Prelude *p, LLVMValueRef value);
LLVMValueRef condition_of_edge(Prelude *p, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* When the first iteration runs a block; if it does not, none does. Null if that is not known. */
LLVMValueRef condition_to_reach(Prelude *p, LLVMBasicBlockRef block);
bool is_plain_load(LLVMValueRef inst);
void require_equal(Prelude *p, LLVMValueRef a, LLVMValueRef b);

/* Copies what can be, given the copies so far. Returns whether there was any. */
bool hoist_more(Prelude *p);
