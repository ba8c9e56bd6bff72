/* The ways to run a loop's iterations with a plan, and what they cost. */
#pragma once

#include "bridge/target.h"
#include "vectorize/depend/dependence.h"

/* Each varying value is `parts` vectors of `width` lanes. */
typedef struct {
    unsigned width, parts;
} Layout;

static inline unsigned lanes_of(Layout layout) {
    return layout.width * layout.parts;
}

/* Whether a cast takes the even lanes first, as pair_lanes.c describes. */
static inline bool pairs_lanes(const Inst *inst, TargetInfo *target, Layout layout) {
    return inst->flags & PAIRED_LANES && 32 * layout.width >= target_vector_bits(target);
}

typedef enum {
    STAGE_WHOLE,       /* runs while a whole vector of iterations is left */
    STAGE_OVERLAPPING, /* moves its last vector back over iterations that are done already */
    STAGE_MASKED,      /* switches off the lanes past the end */
} StageKind;

/* The phases of a compaction (compact/compact.h), which take the place of a stage's plan. */
typedef struct {
    Plan *start, *resume, *finish;
    unsigned chunk;            /* iterations */
    unsigned period, patience; /* as their operations say */
    const Inst *back_edges;    /* of the inner loop, at most; null if that differs by iteration */
} Compaction;

/* One vector loop. */
typedef struct {
    StageKind kind;
    Layout layout;
    Plan *plan;
    const Compaction *compaction; /* or null */
} Stage;

enum { MAX_STAGES = 2 };

typedef struct Occupancy Occupancy;

/* When the stages run at all (entry.h). */
typedef struct {
    unsigned least_trips;
    unsigned least_light_trips; /* unless the inner loop is known to be long */
    Scev *inner_back_edges;     /* which tells that; or null */
    bool tests_traps;
    Occupancy *occupancy; /* of the first stage, or null */
} Entry;

/* Stages run one after another, and the scalar loop takes whatever they leave. */
typedef struct {
    Stage stages[MAX_STAGES];
    unsigned stage_count;
    double cost; /* estimated cycles for each iteration of the original loop */
    Entry entry; /* of the winner only */
} Candidate;

typedef VEC(Candidate) CandidateVec;

typedef struct {
    const Request *request;
    TargetInfo *target;
    const Dependences *dependences;
    Plan *whole, *masked; /* the second may be null */
    double scalar_cost;
} Choices;

/* The best candidate for each layout of the first stage, cheapest first. */
CandidateVec rank_candidates(const Choices *choices);

/* The cycles spent in a loop's own blocks: in one run of the plan, and in one trip. */
typedef struct {
    double all, trip;
    double overlapped_trip; /* if it is short enough to run beside its neighbours */
} LoopCycles;

/* Estimated cycles for one run of a plan: of a vector plan in a layout, or of a scalar one. If
 * asked, it maps the LLVM header of the loop, and of each inside it, to their LoopCycles. */
double estimate_cycles(Plan *plan, TargetInfo *target, Layout layout, Map *inner_cycles);

/* How much of a vector plan's work is gathering, inside loops that leave lanes idle. */
double share_of_gathers(Plan *plan, TargetInfo *target, Layout layout);

/* The longest aligned block that may be read for the sake of one byte in it. Memory tags on AArch64
 * cover 16 bytes, and Valgrind judges each register's load by itself. */
unsigned readable_block_bytes(const Plan *plan, TargetInfo *target);

/* A search takes its first steps as scalar code. */
static inline unsigned first_steps_of_search(Layout layout) {
    return layout.width > 32 ? layout.width : 32;
}

/* How an access is done. The cost model and the emitter both ask, so that they agree. */
typedef enum {
    METHOD_SCALAR,     /* once, for all lanes */
    METHOD_CONTIGUOUS, /* a vector access, reversed if the stride is negative */
    METHOD_GROUP,      /* wide accesses and shuffles, at the group's leader */
    METHOD_RECORDS,    /* a short access for each lane, and shuffles, at the group's leader */
    METHOD_PERMUTE,    /* all of a small constant table in registers, and a permutation */
    METHOD_GATHER,     /* the target's gather or scatter instruction */
    METHOD_LANES,      /* a scalar access for each lane */
} AccessMethod;

static inline unsigned padded_record_size(unsigned fields) {
    return fields == 3 ? 4 : fields;
}

/* `is_masked` is false for the version that runs when all lanes turn out to be on. */
AccessMethod access_method(const Plan *plan, TargetInfo *target, const Inst *access, unsigned width,
                           bool is_masked);

/* For an indexed access that is done lane by lane: its index, or the unsigned 32-bit one that this
 * extends; and the first load of its block to have the same indices, which the others share. */
const Inst *narrow_index(const Plan *plan, const Inst *access);
const Inst *first_with_same_indices(const Inst *access);
bool reads_fixed_table(const Inst *access); /* its base is the same throughout the loop */

/* Whether the target can permute eight 32-bit words in an order that is chosen at run time. */
bool can_permute_words(const Plan *plan);

/* The elements of the constant array that a load indexes, if it can be done by permutations. */
unsigned small_table_length(const Plan *plan, const Inst *load);

/* Whether a masked access tests for all lanes being on, and then does without the mask. */
bool has_unmasked_version(const Plan *plan, TargetInfo *target, const Inst *access, unsigned width);

/* Whether that version may also run if only the first lane and the last are on. All that lies
 * between them is then in the same object. */
bool may_load_idle_lanes(const Plan *plan, const Inst *access);

/* For a load that the target cannot mask: the lanes in each aligned block that it can read instead,
 * wherever one of them is on. 0 if it cannot. */
unsigned lanes_in_readable_block(const Plan *plan, TargetInfo *target, const Inst *access,
                                 unsigned width);
double chance_of_needing_no_mask(const Plan *plan, const Inst *access);
