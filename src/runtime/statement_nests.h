/* The nests that flang writes for one array statement, before LLVM has reshaped them. Each runs
 * through the same elements, so their counters stand for each other, level by level. */
#pragma once

#include "depend/polynomial.h"

enum { MAX_LEVELS = 7 };

/* An access, and the loops around it from the innermost on. */
typedef struct {
    LLVMValueRef access;
    IrLoop *loops[MAX_LEVELS];
    LLVMValueRef counters[MAX_LEVELS];
    unsigned depth;
} Site;

/* At -O3 the innermost loop may have a copy for contiguous arrays, which does the same. */
typedef struct {
    Site general, special; /* the second may have no access */
} Versions;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    LLVMValueRef start; /* it dominates the nests */
    IrLoop *around;     /* the statement */
    Nest *nest;         /* for arithmetic on polynomials */
    Map forms;
    ValueVec symbols; /* those past the counters */
} Statement;

/* For a block as flang wrote it. Only loops that this has marked belong to such nests: those of the
 * program's own may read a temporary too, by way of `associate`, and promise nothing. */
bool mark_implied_loop(LLVMBasicBlockRef header);

/* Takes the marks off. Flang gives the inner loops of an empty array no trips either; this drops
 * that, since LLVM would fold the choice into their tests, and then no longer know their length. */
void finish_implied_loops(Analyses *analyses, LLVMValueRef function);

/* False unless there is one access in such a nest, or one in each version of it. */
bool read_versions(Statement *s, ValueVec accesses, Versions *versions);

/* Values of two nests are equal in the same iteration if their forms are. That takes loads from one
 * address to be equal, so the caller must show that nothing changes them once the statement has
 * started. */
Polynomial form_of_value(Statement *s, LLVMValueRef value);
bool have_same_form(Statement *s, LLVMValueRef a, LLVMValueRef b);
bool count_alike(Statement *s, const Site *a, const Site *b);

/* Whether an address takes a fixed step at each level, and can be worked out ahead of its nest. */
bool moves_steadily(const Site *site, LLVMValueRef address);
bool counts_from_one(const Site *site); /* and by ones */

/* Whether what an assignment's store writes in one iteration, the load reads in no other. */
bool meet_in_one_iteration_only(Statement *s, LLVMValueRef load, LLVMValueRef store);

static inline IrLoop *outermost_loop(const Site *site) {
    return site->loops[site->depth - 1];
}

static inline LLVMValueRef trips_left(const Site *site, unsigned level) {
    return LLVMGetNextInstruction(site->counters[level]);
}

/* What a phi in the header of a level starts with. */
static inline LLVMValueRef first_of(const Site *site, unsigned level, LLVMValueRef phi) {
    return LLVMGetIncomingValue(phi, !ir_incoming_index(phi, ir_loop_latch(site->loops[level])));
}

static inline bool is_in_innermost(const Site *site, LLVMValueRef inst) {
    return site->access && is_in(site->loops[0], inst);
}
