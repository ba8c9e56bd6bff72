/* The state of turning the winning plan into LLVM IR, and small pieces of that IR. */
#pragma once

#include "vectorize/cost/candidates.h"

/* Where a carried value lives: as a scalar between stages, and as vectors within one. These are
 * stack slots, which LLVM promotes afterwards. */
typedef struct {
    LLVMValueRef scalar;
    LLVMValueRef *parts;
} CarriedSlots;

/* A loop that was emitted, and the one that it is a copy of. */
typedef struct {
    LLVMBasicBlockRef header, original_header;
    unsigned stage;
} EmittedLoop;

typedef VEC(EmittedLoop) EmittedLoopVec;

typedef struct Queue Queue;

/* A stretch of a stage, at whose end the carried values are settled. */
typedef struct {
    LLVMValueRef first;  /* the iteration that its first vector starts at */
    LLVMValueRef latest; /* that any vector does, if the last is moved back; or null */
    LLVMValueRef end;    /* the iteration after its last, once that is known */
} Leg;

typedef struct {
    Plan *plan;
    Layout layout;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef successor; /* new blocks are laid out ahead of this one */

    LLVMValueRef first;     /* the iteration that lane 0 runs, as an i64 */
    LLVMValueRef remaining; /* iterations from there to the end */
    Leg leg;
    CarriedSlots *slots;     /* by index in the plan's `carried` */
    const Map *invariants;   /* Scev to its value */
    LLVMValueRef **values;   /* by id: a vector for each part, or one scalar */
    const Inst *leaves;      /* in a search: the lanes that end it */
    struct Window *window;   /* and what it reads */
    LLVMValueRef stack_mark; /* where the stage's storage begins (storage.h) */
    ValueVec storage;
    ValueVec lane_arrays; /* among it; the first so many are in use */
    unsigned lane_arrays_in_use;
    LLVMValueRef scratch;        /* where lanes that are off load from and store to */
    bool reads_past_objects;     /* the loads being emitted are of aligned blocks, and may */
    Map private_storage;         /* alloca to the one that has a copy for every lane */
    Map borrowed;                /* likewise for scratch that is not on the stack (borrow.h) */
    LLVMBasicBlockRef preheader; /* of the original loop, and so ahead of all stages */
    bool may_free_memory;        /* the plan has calls that write */
    Map safe_indices;            /* of masked gathers, by the first that has them */
    LLVMValueRef latest_error;   /* a slot: the last iteration to have set errno */
    unsigned mixed_pairs;        /* as size_of_mixed_pairs says of the plan */
    Occupancy *occupancy;        /* within a stage that keeps count of it */
    LLVMBasicBlockRef given_up;  /* where a `watch` leaves the sweep for */
    LLVMValueRef traps_off;      /* a slot (traps.h); null if the loop need not ask */
    const char *role; /* for the report: what the loops being emitted do in a compaction */
    Queue *queue;     /* within a compacted stage */
} Emitter;

LLVMValueRef scalar_of(Emitter *e, const Inst *inst);
LLVMValueRef part_of(Emitter *e, const Inst *inst, unsigned part); /* a scalar stays one */
LLVMValueRef *new_parts(Emitter *e, const Inst *inst);
LLVMTypeRef vector_type(const Emitter *e, LLVMTypeRef element);
LLVMValueRef const_i32(const Emitter *e, int64_t value);
LLVMValueRef const_count(const Emitter *e, int64_t value); /* of 64 bits */
LLVMValueRef const_int(LLVMTypeRef type, int64_t value);
LLVMValueRef emit_element(Emitter *e, LLVMValueRef vector, unsigned index);
LLVMValueRef emit_splat(Emitter *e, LLVMValueRef scalar);
LLVMValueRef lane_steps(Emitter *e, LLVMTypeRef type, unsigned part, int64_t stride);
LLVMValueRef emit_offset(Emitter *e, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef emit_offset_by(Emitter *e, LLVMValueRef pointer, int64_t bytes);
LLVMValueRef emit_advanced(Emitter *e, LLVMValueRef start, LLVMValueRef distance); /* either kind */
LLVMValueRef emit_induction(Emitter *e, LLVMValueRef start, LLVMValueRef step,
                            LLVMValueRef iteration);
/* Element i is element first + i * step of a and b, which may be null, laid end to end. */
LLVMValueRef emit_pick(Emitter *e, LLVMValueRef a, LLVMValueRef b, unsigned count, int first,
                       int step);
LLVMValueRef emit_shuffle(Emitter *e, LLVMValueRef a, LLVMValueRef b, const int *indices,
                          unsigned count); /* a negative index gives poison */
/* From the order of the iterations to that of the lanes, or back (cost/lane_order.h). */
LLVMValueRef emit_reordered(Emitter *e, LLVMValueRef vector, bool is_for_lanes);
LLVMValueRef emit_concatenation(Emitter *e, LLVMValueRef *pieces,
                                unsigned count); /* a power of 2 */
LLVMValueRef emit_intrinsic(Emitter *e, const char *name, LLVMTypeRef *overloads,
                            unsigned overload_count, LLVMValueRef *arguments, unsigned count);
/* slot = intrinsic(slot, value) */
void emit_update(Emitter *e, const char *intrinsic, LLVMValueRef slot, LLVMValueRef value);
LLVMValueRef emit_permuted(Emitter *e, LLVMValueRef words,
                           LLVMValueRef order); /* Machine.permuted_words */
/* The same value, in a register, with its origin hidden from LLVM. */
LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef value);
LLVMValueRef emit_at_least(Emitter *e, LLVMValueRef count, unsigned least);
LLVMValueRef emit_umin(Emitter *e, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef emit_any(Emitter *e, const Inst *mask);
LLVMValueRef emit_all(Emitter *e, const Inst *mask);
LLVMValueRef emit_mask_bits(Emitter *e, const Inst *mask); /* a bit for each lane; null is all on */
LLVMValueRef emit_bits_of_parts(Emitter *e, const LLVMValueRef *masks);
LLVMValueRef emit_first_set(Emitter *e, LLVMValueRef bits); /* one of them must be */
LLVMValueRef emit_last_set(Emitter *e, LLVMValueRef bits);
LLVMValueRef emit_stack_slot(Emitter *e, LLVMTypeRef type, unsigned count);
/* A stack slot that is set to `constant` at the end of an earlier block. */
LLVMValueRef emit_variable(Emitter *e, LLVMValueRef constant, LLVMBasicBlockRef earlier);
LLVMBasicBlockRef emit_block(Emitter *e, const char *name);
void set_branch_chance(Emitter *e, LLVMValueRef branch, double chance);
void emit_go_on_if(Emitter *e, LLVMValueRef condition, LLVMBasicBlockRef otherwise); /* likely */

/* With the alignment and the type tag of `access`. */
LLVMValueRef emit_load(Emitter *e, const Inst *access, LLVMTypeRef type, LLVMValueRef address);
LLVMValueRef emit_store(Emitter *e, const Inst *access, LLVMValueRef value, LLVMValueRef address);
/* llvm.masked.load, store, gather or scatter. `value` is null for a load. */
LLVMValueRef emit_masked(Emitter *e, const Inst *access, const char *name, LLVMValueRef value,
                         LLVMValueRef address, LLVMValueRef mask);
