/* A loop as the front end emitted it, with what its directive says, and the steps of recording
 * that.
 */
#pragma once

#include "bridge/ir.h"
#include "bridge/loops.h"
#include "formats/loop_marks.h"
#include "report/warn.h"
#include "support/map.h"
#include "support/vec.h"

/* On a function that may run a region which lanes must run one at a time. */
#define ATTRIBUTE_HAS_SERIAL "weft-has-serial-region"

typedef VEC(LLVMValueRef) IrValues;

typedef struct {
    MarkKey role;
    LLVMValueRef address;
    unsigned size; /* of a conditional last value */
} MarkedVariable;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef function, marker;
    IrLoop *loop;
    Analyses *analyses;
    IrValues insts; /* in source order; what the steps add is not among them */

    const char *directive;
    SourcePlace place;
    LLVMValueRef values[MARK_KEY_COUNT]; /* null where the marker has no such key */
    VEC(MarkedVariable) variables;

    Map serial; /* the accesses that the directive does not vouch for */
} MarkedLoop;

static inline bool is_in_marked_loop(const MarkedLoop *marked, LLVMValueRef inst) {
    return ir_loop_contains(marked->loop, LLVMGetInstructionParent(inst));
}

static inline bool touches_memory(LLVMValueRef inst) {
    return !ir_calls(inst, "llvm.lifetime.") && ir_may_access_memory(inst);
}

/* properties.c */
int32_t marked_number(const MarkedLoop *marked, MarkKey key); /* 0 if there is none */
void steer_nest(const MarkedLoop *marked);
void describe_loop(MarkedLoop *marked, const Map *alloca_order);

/* An ordered region outside any marked loop binds to a caller's, perhaps in another file that LTO
 * would inline it into. As a call it runs lane by lane, in order. */
void keep_out_of_line(LLVMValueRef function);

/* Inserts before `inst`, with no source location. */
void position_before(const MarkedLoop *marked, LLVMValueRef inst);

/* Makes -fveclib=none and the warning flags travel with the loop, to a vectorizer that may run in
 * the linker. */
LLVMMetadataRef with_file_settings(LLVMContextRef context, LLVMMetadataRef id);

/* loop_shape.c: for the loops of OpenMP directives, which all have one form. */
LLVMValueRef loop_entry(const MarkedLoop *marked); /* the branch into it */
LLVMValueRef loop_test(const MarkedLoop *marked);  /* the branch out of it */
/* Computes a value of the loop again, where the builder stands. */
LLVMValueRef recompute(const MarkedLoop *marked, LLVMValueRef value);
void assume_no_exceptions(const MarkedLoop *marked);
void read_bound_once(const MarkedLoop *marked);
void make_bound_exclusive(const MarkedLoop *marked);
void split_into_rows(const MarkedLoop *marked, unsigned counters); /* adds a loop around it */

/* last_conditional.c: implements lastprivate(conditional:). */
void keep_conditional_last_values(MarkedLoop *marked);

/* storage.c: gives each iteration its own storage, or else adds the accesses to `serial`.
 * `alloca_order` numbers the function's fixed-size allocas. */
Map number_allocas(Arena *arena, LLVMValueRef function);
void separate_storage(MarkedLoop *marked, const Map *alloca_order);

/* atomics.c: takes the instructions of one `omp atomic`. */
void keep_atomic_apart(Arena *arena, IrValues region);

/* accesses.c */
/* Whether two addresses are computed alike. Clang computes one anew at each use. */
bool is_same_address(LLVMValueRef a, LLVMValueRef b);
/* Adds to `found` the loop's accesses that may reach the variable, or anything that it points to.
 */
void find_accesses_through(const MarkedLoop *marked, LLVMValueRef address, Map *found);
/* Puts the loop's accesses into groups, and returns `id` with the properties that list them. */
LLVMMetadataRef group_accesses(const MarkedLoop *marked, LLVMMetadataRef id, bool streams_all);

/* access_order.c */
LLVMMetadataRef with_access_order(const MarkedLoop *marked, LLVMMetadataRef id);
/* Sets in `repeated` those of `marked->insts` that are in `loop`, and on no way out of a loop. */
void find_repeated(const MarkedLoop *marked, const IrLoop *loop, Map *repeated);

/* unmerged_stores.c */
void keep_stores_unmerged(const MarkedLoop *marked);
