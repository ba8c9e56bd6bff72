/* The plan: a model of one iteration of the loop being vectorized, as SSA instructions in a graph
 * of blocks and loop regions.
 *
 * Types are those of a single lane. Passes rewrite the plan until its control flow is the same for
 * all lanes, and only then is LLVM IR made from it. Instructions point at their LLVM originals for
 * locations and metadata, and never change them.
 *
 * A new field or flag that passes read needs a word in fields.c, so that the plan prints whole. */
#pragma once

#include "depend/values.h"
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"
#include "target/machine.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef struct Inst Inst;
typedef struct Block Block;
typedef struct Region Region;
typedef VEC(Inst *) InstVec;
typedef VEC(Block *) BlockVec;

typedef enum {
#define OP(name, ...) OP_##name,
#include "plan/ops.def"
#undef OP
    OP_COUNT
} Op;

typedef enum {
    PURE = 1 << 0, /* a function of its operands alone */
    BINARY = 1 << 1,
    CAST = 1 << 2,
    DIVIDES = 1 << 3, /* traps on some operands */
    EFFECT = 1 << 4,  /* stays even if unused */
    MASKED = 1 << 5,  /* must not happen in lanes that are off */
} OpProperty;

typedef struct {
    const char *name;
    LLVMOpcode opcode;
    unsigned properties;
} OpInfo;

extern const OpInfo op_table[OP_COUNT];

static inline bool op_is(Op op, OpProperty property) {
    return op_table[op].properties & property;
}

/* How a value differs from lane to lane. Strides wrap around as the value's type does. */
typedef enum { SHAPE_UNSET, SHAPE_UNIFORM, SHAPE_STRIDED, SHAPE_VARYING } ShapeKind;
typedef struct {
    ShapeKind kind;
    int64_t stride;
} Shape;

typedef enum {
    NO_SIGNED_WRAP = 1 << 0, /* these four speak only for lanes that are on */
    NO_UNSIGNED_WRAP = 1 << 1,
    NON_NEGATIVE = 1 << 2,
    EXACT = 1 << 3,
    POISON_FLAGS = NO_SIGNED_WRAP | NO_UNSIGNED_WRAP | NON_NEGATIVE | EXACT,

    ALL_LANES = 1 << 4,       /* a write or an access that may ignore its block's mask */
    OWN_MEMORY = 1 << 5,      /* an access to a private array, which no other thread can see */
    NONTEMPORAL = 1 << 6,     /* a store that bypasses the cache */
    LANE_BY_LANE = 1 << 7,    /* a call that runs once for each lane that is on */
    SPANS_FIELDS = 1 << 8,    /* an access that its origin's type tag does not describe */
    ACTIVE_LANES = 1 << 9,    /* an `any` that must ignore the lanes that are off in its block */
    PAIRED_LANES = 1 << 10,   /* a cast to or from 64 bits, where the even lanes may go first */
    NARROW_FACTORS = 1 << 11, /* a 64-bit product of 32-bit numbers */
    REREAD = 1 << 12,       /* a load that is safe for all who entered the nearest divergent loop */
    PREFETCHES = 1 << 13,   /* an access that also asks for what the next vector will want */
    ORDERS_ERRNO = 1 << 14, /* a math call whose error must not replace a later iteration's */
    ONE_OBJECT = 1 << 15,   /* an access that is to the same object throughout the loop */
    SUBTRACTS = 1 << 16,    /* a fold of differences */
    FEW_LANES = 1 << 17,    /* a load that each lane makes once, in whichever trip of a loop */
} InstFlag;

/* What a rounded product makes of -32768 squared. */
typedef enum { OVERFLOW_NEVER, OVERFLOW_WRAPS, OVERFLOW_SATURATES } Overflow;

/* Where a load or store finds each lane's element. `address` is operand 0. */
typedef enum {
    ACCESS_POINTERS, /* each lane has an address of its own */
    ACCESS_UNIFORM,  /* address */
    ACCESS_STRIDED,  /* address + lane * scale */
    ACCESS_SPACED,   /* address + lane * operand 1, which is uniform */
    ACCESS_INDEXED,  /* address + operand 1 * scale, the index being signed */
} AccessKind;

enum { CACHE_LINE = 64 };
enum { MAX_RECORD_FIELDS = 4 }; /* in a group whose structs are not adjacent */

/* Accesses to the fields of one array of structs, done together with wide loads or stores
 * at the place of the first load or the last store. */
typedef struct {
    InstVec fields; /* by position in the struct; null for a gap */
    Inst *leader;
    bool is_dense; /* the structs of neighbouring lanes are adjacent */
} AccessGroup;

typedef struct {
    AccessKind kind;
    int64_t scale;
    unsigned alignment;
    bool jumps; /* to another cache line in each trip of the loop that it is in */
    AccessGroup *group;
    LLVMValueRef pointer; /* an LLVM pointer into the same object; null for a buffer */
} Access;

/* LLVM instructions that run as they are, for one lane after another. */
typedef struct {
    ValueVec insts;
    ValueVec used;    /* their operands, one after another, before LLVM's loop was touched */
    ValueVec inputs;  /* the values that the operands stand for */
    ValueVec outputs; /* those of `insts` that are used elsewhere */
} SerialRun;

/* One iteration of a recurrence. Its instructions are in no plan, and their ids count its own
 * values, of which 0 is the one that it starts from. */
typedef struct {
    InstVec inputs; /* they stand for the operands */
    InstVec steps;  /* in order; the last is the result */
    unsigned value_count;
    double cycles;
    bool has_floats;
} Sequence;

struct Inst {
    Op op;
    unsigned id;
    LLVMTypeRef type;
    InstVec operands;
    Inst *mask; /* the lanes that are on; null for all of them, and before masks are made */
    Shape shape;
    unsigned flags;
    LLVMFastMathFlags fast_math;
    int64_t detail;
    union {
        Access access;
        SerialRun *run;
        Sequence *sequence;
        Scev *scev;
        struct VectorForms *forms; /* of a call; null if it has none */
    };
    LLVMValueRef origin;
    bool is_original; /* it has its origin's value, and not only its place in the source */
    Block *block;
    Inst *previous, *next;
    Inst *replacement; /* takes this one's place in all its users, when the pass ends */
};

struct Block {
    unsigned id;
    Inst *first, *last;
    BlockVec predecessors;
    Block *successors[2];   /* the first is taken if the condition holds */
    Inst *condition;        /* null with fewer than two successors */
    double probability;     /* that the condition holds, for one lane */
    bool is_weighted;       /* that probability is more than a guess */
    unsigned source_rank;   /* where the graph leaves a choice, lower ranks come first */
    unsigned checked_order; /* its `order` when dependences were checked, which passes must keep */
    double trips;           /* of the loop that it heads: the expected number */
    LLVMBasicBlockRef origin;

    /* From plan_analyze_flow */
    unsigned order; /* its index in the plan's blocks */
    Region *region; /* the innermost loop around it, or null */
    Block *dominator;
    unsigned dominance_in, dominance_out;
    Block *owner; /* its dominator, seen from outside any loop that it is not in */

    /* From the divergence analysis */
    bool is_divergent_join; /* lanes may arrive from different predecessors */
    bool is_joint_exit;     /* all lanes still in the loop take this exit together */
    bool heads_divergent_loop;

    /* From masking */
    Inst *mask;
    bool is_guard; /* skips the blocks that it owns when no lane is on */
};

/* An inner loop. Its blocks are contiguous in the plan, from header to latch. */
struct Region {
    Block *preheader, *header, *latch;
    Region *parent;
    unsigned depth; /* 1 for the outermost regions */
    BlockVec exits; /* the blocks outside it that it branches to */
};

typedef enum {
    CARRIED_UNCLASSIFIED,
    CARRIED_INDUCTION,
    CARRIED_REDUCTION, /* each lane has a partial result */
    CARRIED_CHOICE,    /* each lane has a candidate, and `chooser` says when it was picked */
    CARRIED_SCALAR,    /* one value, that of the latest iteration */
    CARRIED_TALLY,     /* narrow terms of another one's sum, in lanes of their own */
} CarriedKind;

typedef enum {
    COMBINE_ADD,
    COMBINE_MUL,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
    COMBINE_SMIN,
    COMBINE_SMAX,
    COMBINE_UMIN,
    COMBINE_UMAX,
    COMBINE_SATURATING, /* an unsigned sum that sticks at the greatest value */
    COMBINE_FADD,
    COMBINE_FMUL,
    COMBINE_FMIN,
    COMBINE_FMAX,
    COMBINE_FMINIMUM, /* as FMIN, but a NaN wins */
    COMBINE_FMAXIMUM,
    COMBINE_NONE,
} Combiner;

typedef struct {
    Op op;
    const char *intrinsic; /* or null */
} CombinerForm;

extern const CombinerForm combiner_forms[COMBINE_NONE];

/* The value that changes nothing, or null where combining a value with itself does that too. */
LLVMValueRef combiner_identity(Combiner combiner, LLVMTypeRef type);

typedef enum {
    NAN_STAYS,    /* it never wins, and nothing beats it */
    NAN_LOSES,    /* any number beats it */
    NAN_IGNORED,  /* the same, but lanes never hold one: they start from the worst number instead */
    NAN_RESTARTS, /* it wins, and whatever comes next beats it */
} NanRule;

/* How a choice made by least or greatest is settled between lanes. */
typedef struct {
    unsigned key;       /* the carried value that is compared */
    unsigned beats;     /* the strict predicate by which one wins; 0 if the latest does */
    bool prefers_first; /* among equals */
    bool starts_unset;  /* a flag lets the first candidate win, whatever the key holds */
    bool can_search;    /* for the winner, by the key's source: every iteration is a candidate */
    NanRule nan;
} Ranking;

/* Where a sum of terms that are never negative stops. */
typedef struct {
    Inst *limit; /* null if the sum has none of its own */
    bool is_signed, descends;
    bool pulls_back; /* a total that starts past the limit; otherwise that stays as it is */
} Saturation;

/* The instructions that add up narrow terms (vectorize/carried/tallies.c). */
typedef enum {
    TALLY_IN_PLACE,       /* terms so small that their own lanes hold many */
    TALLY_NEIGHBOURS,     /* neighbouring lanes are added into a wider one */
    TALLY_DISTANCES,      /* the same, for the distances between two vectors of bytes */
    TALLY_PRODUCTS,       /* likewise, for the products of two vectors */
    TALLY_SMALL_PRODUCTS, /* of unsigned and signed bytes, any two of which fit in a short */
} TallyMethod;

typedef struct {
    TallyMethod method;
    unsigned total;                   /* the carried value that it is a part of */
    bool is_subtracted;               /* from that */
    int64_t least, greatest;          /* of a term */
    bool is_signed, is_second_signed; /* its operands */
} NarrowSum;

/* A value that passes from one iteration to the next, or out of the loop. */
typedef struct {
    CarriedKind kind;
    LLVMTypeRef type;
    LLVMValueRef phi;    /* in the loop's header, or null */
    LLVMValueRef result; /* the LLVM value that it is after an iteration, or null */
    Combiner combiner;   /* of a reduction or scan */
    bool is_irregular;   /* of a reduction: only its clause shows it to be one */
    bool is_narrowed;    /* of a reduction: it is an extreme, which goes into `tally.total` */
    bool is_dated;       /* of a choice: it has a chooser, since equal keys differ in more */
    unsigned chooser;    /* of a choice: the carried date, or 0 in a lane that has not chosen */
    Ranking ranking;     /* of a choice */
    LLVMValueRef source; /* of a choice: computed afterwards, for the iteration that won; or null */
    Saturation saturation; /* of a reduction */
    NarrowSum tally;
    Inst *step; /* of an induction */
} Carried;

typedef struct {
    LLVMTypeRef type;
    bool is_varying; /* otherwise all lanes that reach a read come from the same write */
} Variable;

/* An array that a search steps through. */
typedef struct {
    Inst *start; /* the address of its first element */
    int64_t stride;
} SearchedArray;

/* Stack memory through which the phases of a compaction pass values. */
typedef enum {
    BUFFER_RESULT, /* an element for each iteration of the chunk */
    BUFFER_COLUMN, /* one for each entry of the queue */
    BUFFER_SHARED, /* one for all entries of this round, and one for those of the next */
} BufferKind;

typedef struct {
    BufferKind kind;
    LLVMTypeRef type;
} Buffer;

/* The first buffers, which are shared. */
enum {
    DEADLINE_BUFFER, /* the trip at which this round stops, or 0 while it is open */
    CHECKS_BUFFER,   /* how many checks the resumed vectors of this chunk have lived to see */
};
enum { THIS_ROUND, NEXT_ROUND }; /* the elements of a shared buffer */

/* Why a loop stays scalar. */
typedef enum {
    REFUSED_NOT,
    REFUSED_CONTROL_FLOW,
    REFUSED_TRIP_COUNT,
    REFUSED_INSTRUCTION,
    REFUSED_CALL,
    REFUSED_CARRIED_VALUE,
    REFUSED_FLOAT_ORDER,
    REFUSED_DEPENDENCE,
    REFUSED_UNPROFITABLE,
    REFUSED_LIMIT,
    REFUSED_TARGET,
    REFUSED_INTERNAL,
} RefusalKind;

typedef struct {
    RefusalKind kind;
    const char *reason;
    LLVMValueRef culprit, other; /* the instructions at fault, where there are any */
} Refusal;

typedef enum {
    FORM_SCALAR,    /* SSA, where each lane follows its own path */
    FORM_VARIABLES, /* phis are replaced by variables, while control flow is rewritten */
    FORM_LINEAR,    /* SSA again, with masks, and all lanes on one path */
} PlanForm;

/* How far a plan has come. Each allows something in it, or rules something out (validate.h). */
typedef enum {
    ARRAYS_PRIVATIZED = 1 << 0, /* until then, what is loaded from a private array seems uniform */
    VARIABLES_ADDED = 1 << 1,   /* the scalar form may hold variables, which must stay such */
    ADDRESSES_SPLIT = 1 << 2,   /* operand 0 of an access is no longer each lane's own address */
    ACCESSES_GROUPED = 1 << 3,
    REREADS_MARKED = 1 << 4, /* what idle lanes compute must not change any more */
    EXITS_UNIFIED = 1 << 5,
    MASKS_MADE = 1 << 6,
    BRANCHES_REMOVED = 1 << 7, /* those that lanes disagree on */
    LANES_PAIRED = 1 << 8,     /* the widths of integers must not change any more */
    VECTORS_EXPLICIT = 1 << 9, /* the last: no pass takes such a plan */
} Milestone;

/* What is worked out once, and kept until the plan changes (vectorize/analysis/cache.h). */
typedef enum {
    PLAN_FLOW = 1 << 0, /* the order of blocks, dominators and regions */
    PLAN_SHAPES = 1 << 1,
} PlanAnalysis;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    Evolution *evolution;
    IrLoop *loop;
    LLVMValueRef function;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    Machine machine;

    BlockVec blocks;
    Block *entry, *exit;
    VEC(Region *) regions; /* outer ones first */
    VEC(Carried) carried;
    VEC(Variable) variables;
    ValueVec private_allocas;    /* those whose lifetime starts inside the loop */
    VEC(SearchedArray) searched; /* empty unless the loop can be left early */
    const struct Search *search; /* then, what the emitter needs of LLVM's loop */
    bool is_watchful;            /* it has a `watch`, and so a stage may stop short */
    ValueVec maybe_errno;        /* pointers that must be tested not to lead to errno */
    InstVec classes;             /* tests of a byte, set aside (classes.h) */
    ValueVec overtaking;         /* pairs: a load, and a store that it was moved ahead of */
    const Map *disjoint;         /* an LLVM access to a ValueVec of those that it never meets */
    VEC(Buffer) buffers;         /* in a phase of a compaction */
    LLVMBasicBlockRef compacted_loop; /* its header */
    InstVec invariants;
    Map inputs;
    struct Answers *answers;          /* of the analyses; null once the plan has changed */
    unsigned copied_insts;            /* for second versions, so far */
    unsigned inst_count, block_count; /* bounds on the ids, for side tables */

    Scev *back_edges;   /* how often the loop goes round */
    bool ends_at_latch; /* otherwise its last iteration is partial, and left to scalar code */
    bool has_packed_statements;
    PlanForm form;
    unsigned reached;     /* Milestones */
    unsigned fresh;       /* the PlanAnalysis bits that are up to date */
    uint64_t flow_digest; /* of the edges that the flow was analyzed for */
    Refusal refusal;
} Plan;

// NOLINTBEGIN(bugprone-macro-parentheses)
/* The body may remove `inst`. What it inserts next to `inst` is not visited. */
#define each_inst(inst, block)                                                                     \
    for (Inst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, true);      \
         inst = inst##_next)
#define each_phi(phi, block)                                                                       \
    for (Inst *phi = (block)->first, *phi##_next;                                                  \
         phi && phi->op == OP_PHI && (phi##_next = phi->next, true); phi = phi##_next)
// NOLINTEND(bugprone-macro-parentheses)

/* Records the first reason why the plan cannot be used. Returns false, for `return refuse(...)`. */
__attribute__((format(printf, 4, 5))) bool refuse(Plan *plan, RefusalKind kind,
                                                  LLVMValueRef culprit, const char *format, ...);

static inline bool is_refused(const Plan *plan) {
    return plan->refusal.kind != REFUSED_NOT;
}

/* Whether the program may set the rounding mode, or look at exception flags. */
bool has_strict_floats(const Plan *plan);

/* Whether an LLVM value is computed inside the loop. */
bool is_in_loop(const Plan *plan, LLVMValueRef value);

/* Whether `object` is an alloca that belongs to one iteration. */
bool plan_owns_object(const Plan *plan, LLVMValueRef object);

/* Whether the linker cannot put another definition in the place of a global variable's. */
bool is_defined_for_good(LLVMValueRef global);

/* Instructions */
Inst *inst_new(Plan *plan, Op op, LLVMTypeRef type);
void inst_insert(Block *block, Inst *before, Inst *inst); /* at the end if `before` is null */
void inst_remove(Inst *inst);
void inst_replace(Inst *inst, Inst *replacement); /* also removes it */
Inst *inst_current(Inst *inst);                   /* follows replacements */
void plan_apply_replacements(Plan *plan);

/* inputs.c */
Inst *plan_input(Plan *plan, LLVMValueRef value);
Inst *plan_invariant(Plan *plan, Scev *scev);
Inst *plan_int(Plan *plan, LLVMTypeRef type, int64_t value);
Inst *plan_float(Plan *plan, LLVMTypeRef type, double value);
Inst *plan_bool(Plan *plan, bool value);
Inst *plan_poison(Plan *plan, LLVMTypeRef type);

/* A list that stays as it is while a pass adds instructions and splits blocks. */
InstVec plan_list_insts(Plan *plan);

/* The instructions that use each one as an operand, by id. Conditions are not included. */
InstVec *plan_find_users(Arena *arena, const Plan *plan);

static inline Inst *operand(const Inst *inst, unsigned index) {
    return inst_current(inst->operands.items[index]);
}

static inline Inst *stored_value(const Inst *store) {
    return operand(store, store->operands.count - 1);
}

static inline bool is_access(const Inst *inst) {
    return inst->op == OP_LOAD || inst->op == OP_STORE;
}

static inline LLVMTypeRef accessed_type(const Inst *access) {
    return access->op == OP_STORE ? stored_value(access)->type : access->type;
}

static inline bool is_uniform(const Inst *inst) {
    return inst->shape.kind <= SHAPE_UNIFORM;
}

static inline bool is_varying(const Inst *inst) {
    return inst->shape.kind == SHAPE_VARYING;
}

static inline bool may_write_anywhere(const Inst *inst) {
    return inst->op == OP_SERIAL || (inst->op == OP_CALL && inst->flags & LANE_BY_LANE);
}

/* Whether two loads or stores might touch the same memory, in any two iterations. */
bool accesses_may_overlap(const Plan *plan, const Inst *a, const Inst *b);

/* Whether any instruction might change what a load reads. */
bool may_write_to(const Plan *plan, const Inst *inst, const Inst *load);

bool is_constant(const Inst *inst, int64_t *value); /* an integer, sign-extended */
bool is_constant_equal(const Inst *inst, int64_t value);
bool is_poison(const Inst *inst);
bool is_intrinsic(const Inst *inst, const char *name);

/* Types */
unsigned type_bits(const Plan *plan, LLVMTypeRef type);
unsigned type_bytes(const Plan *plan, LLVMTypeRef type);
LLVMTypeRef int_type(const Plan *plan, unsigned bits);
LLVMTypeRef offset_type(const Plan *plan); /* as wide as a pointer */
