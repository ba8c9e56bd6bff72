/* The ways to run a loop's iterations with a plan, and what they cost. */
#pragma once

#include "bridge/target.h"
#include "vectorize/dependence.h"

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

/* Stages run one after another, and the scalar loop takes whatever they leave. */
typedef struct {
    Stage stages[MAX_STAGES];
    unsigned stage_count;
    double cost; /* estimated cycles for each iteration of the original loop */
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

/* Estimated cycles for one run of a plan: of a vector plan in a layout, or of a scalar one. If
 * asked, it maps each inner loop's LLVM header to the part spent in that loop's own blocks. */
double estimate_cycles(Plan *plan, TargetInfo *target, Layout layout, Map *inner_cycles);

/* How much of a vector plan's work is gathering, inside loops that leave lanes idle. */
double share_of_gathers(Plan *plan, TargetInfo *target, Layout layout);

enum { SMALLEST_PAGE = 4096 };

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

/* A load under the mask of a divergent loop would wait for the exit test of the trip before. That
 * mask is never empty, so a scalar test of the page is enough to do without it. */
bool skips_loop_mask(const Plan *plan, const Inst *access);

/* Whether a masked access tests for all lanes being on, and then does without the mask. */
bool has_unmasked_version(const Plan *plan, TargetInfo *target, const Inst *access, unsigned width);

/* Whether that version may also run when some lanes are off, as long as it cannot fault. */
bool may_load_idle_lanes(const Plan *plan, const Inst *access);
double chance_of_needing_no_mask(const Plan *plan, const Inst *access);
