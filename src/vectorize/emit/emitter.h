/* Shared by the files that turn the winning plan into LLVM IR. */
#pragma once

#include "vectorize/cost/candidate.h"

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

typedef struct {
    Plan *plan;
    TargetInfo *target;
    Layout layout;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef successor; /* new blocks are laid out ahead of this one */

    LLVMValueRef first;      /* the iteration that lane 0 runs, as an i64 */
    LLVMValueRef remaining;  /* iterations from there to the end */
    CarriedSlots *slots;     /* by index in the plan's `carried` */
    const Map *invariants;   /* Scev to its value */
    LLVMValueRef **values;   /* by id: a vector for each part, or one scalar */
    const Inst *leaves;      /* in a search: the lanes that end it */
    LLVMValueRef stack_mark; /* where the stage's storage begins (storage.h) */
    ValueVec storage;
    ValueVec lane_arrays; /* among it; the first so many are in use */
    unsigned lane_arrays_in_use;
    LLVMValueRef scratch;        /* where lanes that are off load from and store to */
    bool reads_past_objects;     /* the loads being emitted are of aligned blocks, and may */
    Map private_storage;         /* alloca to the one that has a copy for every lane */
    LLVMBasicBlockRef preheader; /* of the original loop, and so ahead of all stages */
    bool may_free_memory;        /* the plan has calls that write */
    Map safe_indices;            /* of masked gathers, by the first that has them */
    LLVMValueRef latest_error;   /* a slot: the last iteration to have set errno */
    Occupancy *occupancy;        /* within a stage that keeps count of it */
    LLVMValueRef traps_off;      /* a slot (traps.h); null if the loop need not ask */
    const char *role; /* for the report: what the loops being emitted do in a compaction */
    Queue *queue;     /* within a compacted stage */
} Emitter;

/* Emits one run of the plan at the builder's position, and leaves the builder at its end. With no
 * list for them, its inner loops do not stand for their originals. */
void emit_plan(Emitter *e, EmittedLoopVec *inner_loops);

/* values.c */
LLVMValueRef scalar_of(Emitter *e, const Inst *inst);
LLVMValueRef part_of(Emitter *e, const Inst *inst, unsigned part); /* a scalar stays one */
LLVMValueRef *new_parts(Emitter *e, const Inst *inst);
LLVMTypeRef vector_type(const Emitter *e, LLVMTypeRef element);
LLVMValueRef const_i32(const Emitter *e, int64_t value);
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
LLVMValueRef emit_concatenation(Emitter *e, LLVMValueRef *pieces,
                                unsigned count); /* a power of 2 */
LLVMValueRef emit_mixed_fields(Emitter *e, const Inst *interleave, unsigned part);
LLVMValueRef emit_paired_cast(Emitter *e, Op op, LLVMValueRef value);
LLVMValueRef emit_intrinsic(Emitter *e, const char *name, LLVMTypeRef *overloads,
                            unsigned overload_count, LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_permuted(Emitter *e, LLVMValueRef words,
                           LLVMValueRef order); /* can_permute_words */
void promise_purity(LLVMValueRef call);
/* The same value, in a register, with its origin hidden from LLVM. */
LLVMValueRef build_opaque(LLVMBuilderRef builder, LLVMValueRef value);
LLVMValueRef emit_at_least(Emitter *e, LLVMValueRef count, unsigned least);
LLVMValueRef emit_umin(Emitter *e, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef emit_any(Emitter *e, const Inst *mask);
LLVMValueRef emit_all(Emitter *e, const Inst *mask);
LLVMValueRef emit_mask_bits(Emitter *e, const Inst *mask); /* a bit for each lane; null is all on */
LLVMValueRef emit_first_set(Emitter *e, LLVMValueRef bits); /* one of them must be */
LLVMValueRef emit_last_set(Emitter *e, LLVMValueRef bits);
LLVMValueRef emit_extreme(Emitter *e, const Inst *value, const Inst *mask, bool is_greatest);
LLVMValueRef emit_last_active(Emitter *e, const Inst *value, const Inst *mask);
LLVMValueRef emit_stack_slot(Emitter *e, LLVMTypeRef type, unsigned count);
/* The same for an array that only the present stage needs. This is in storage.c. */
LLVMValueRef emit_storage(Emitter *e, LLVMTypeRef type, unsigned count);
/* A stack slot that is set to `constant` at the end of an earlier block. */
LLVMValueRef emit_variable(Emitter *e, LLVMValueRef constant, LLVMBasicBlockRef earlier);
LLVMBasicBlockRef emit_block(Emitter *e, const char *name);
void set_branch_chance(Emitter *e, LLVMValueRef branch, double chance);
void emit_go_on_if(Emitter *e, LLVMValueRef condition, LLVMBasicBlockRef otherwise); /* likely */

/* A stack array of all lanes of a value, and its elements. It lasts for one instruction. */
LLVMValueRef emit_lane_array(Emitter *e, LLVMTypeRef element);
LLVMValueRef spill_lanes(Emitter *e, const Inst *value);
void reload_lanes(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef *parts);
LLVMValueRef load_lane(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef lane);
void store_lane(Emitter *e, LLVMValueRef array, LLVMValueRef lane, LLVMValueRef value);

/* addresses.c */
LLVMValueRef emit_base(Emitter *e, const Inst *access, unsigned part);
LLVMValueRef emit_scratch(Emitter *e, const Inst *access);
LLVMValueRef emit_pointers(Emitter *e, const Inst *access, unsigned part);
/* An address for each lane that is harmless to use, whether the lane is on or not. */
LLVMValueRef *emit_lane_addresses(Emitter *e, const Inst *access, const Inst *mask);

/* groups.c. What a field loads goes in `results`, field by field and part by part. */
void emit_group(Emitter *e, const Inst *leader, LLVMValueRef *results);
void emit_records(Emitter *e, const Inst *leader, const Inst *mask, LLVMValueRef *results);

/* emit_idle_reads.c. The first branches for an access that has an unmasked version. If it returns
 * a number of lanes, that version must be the second function's. */
unsigned emit_test_for_no_mask(Emitter *e, const Inst *access, LLVMBasicBlockRef unmasked,
                               LLVMBasicBlockRef masked);
LLVMValueRef *emit_aligned_blocks(Emitter *e, const Inst *load, unsigned block_lanes);

/* memory.c, calls.c */
LLVMValueRef emit_load(Emitter *e, const Inst *access, LLVMTypeRef type, LLVMValueRef address);
LLVMValueRef emit_store(Emitter *e, const Inst *access, LLVMValueRef value, LLVMValueRef address);
void emit_access(Emitter *e, const Inst *access);
void emit_call(Emitter *e, const Inst *call);
void emit_serial_run(Emitter *e, const Inst *serial);

/* carried.c */
void emit_carried_inst(Emitter *e, const Inst *inst);
void emit_carried_start(Emitter *e); /* from scalars to vectors, ahead of a stage */
void emit_carried_end(Emitter *e);   /* and back, after it */

/* search.c. `progress` is a slot that counts the iterations known not to leave. Returns the
 * loop's header. */
LLVMBasicBlockRef emit_search(Emitter *e, LLVMValueRef trips, LLVMValueRef progress);

/* stage.c. `progress` is a slot that counts the iterations done. Returns the loop's header. */
LLVMBasicBlockRef emit_stage(Emitter *e, const Stage *stage, LLVMValueRef trips,
                             LLVMValueRef progress, EmittedLoopVec *inner_loops);

/* loop.c */
struct Jam;
enum { JAMMED_STAGE = MAX_STAGES };
typedef struct {
    LLVMBasicBlockRef stage_headers[JAMMED_STAGE + 1];
    EmittedLoopVec inner_loops;
} Emission;

/* The properties of `id`, which may be null, less any request to vectorize; and a back edge with
 * them. */
LLVMMetadataRef without_requests(LLVMContextRef context, LLVMMetadataRef id);
void mark_vector_loop(LLVMContextRef context, LLVMValueRef back_edge, LLVMMetadataRef id);

/* The part that needs the function's analyses, and leaves them valid. */
typedef struct Skeleton Skeleton;
Skeleton *prepare_emission(const Candidate *candidate, const struct Jam *jam, TargetInfo *target,
                           const Dependences *dependences);

/* Puts the candidate's loops ahead of the original. The function's analyses are stale afterwards,
 * though the original IrLoop can still be read. */
Emission emit_prepared(Skeleton *skeleton);
