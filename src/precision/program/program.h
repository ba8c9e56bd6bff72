/* The program as precision tuning sees it.
 *
 * Every call that is followed goes to a clone of its own, so the routines form trees, and one node
 * stands for one value in one calling context. Memory is a set of objects, each split into cells:
 * one for each scalar field, with all the elements of an array taken together. A float becomes an
 * integer of its own size in place, so no address or byte count ever changes. */
#pragma once

#include "bridge/ir.h"
#include "bridge/passes.h"
#include "precision/numbers/bounds.h"
#include "report/warn.h"
#include "support/map.h"
#include "support/text.h"

#include <llvm-c/Target.h>
#include <stdint.h>

typedef struct Block Block;
typedef struct Cell Cell;
typedef struct Cycle Cycle;
typedef struct Loop Loop;
typedef struct Node Node;
typedef struct Object Object;
typedef struct Routine Routine;
typedef struct Storage Storage;
typedef VEC(Block *) BlockVec;
typedef VEC(Cell *) CellVec;
typedef VEC(Node *) NodeVec;
typedef VEC(LLVMValueRef) IrValueVec;

/* An annotation in the source. */
typedef struct {
    Annotation annotation;
    const char *text;
    SourcePlace place;
    LLVMValueRef owner; /* the global variable or the function that has it */
    bool is_on_slot;    /* on a local variable in memory, rather than on a pointer to it */
    bool is_on_field, is_diagnosed;
    NodeVec pins; /* where it applies to a value in a register */
    CellVec cells;
} Mark;

/* What a mark says about one number. */
typedef struct {
    Mark *mark;
    const Scalar *scalar;
    Routine *scope; /* it holds during this routine only; null for always */
} Claim;

/* Why a value needs more than accuracy relative to its range. */
typedef enum {
    FOR_DIVISOR,
    FOR_FUNCTION, /* a root, a logarithm, an angle */
    FOR_COMPARISON,
    FOR_EXIT,
    FOR_STEP,
    FOR_NAN,
    FOR_CAST,
    FOR_MEASURE,
} Purpose;

/* The fraction bits that a value would like, and those without which it stays floating point. */
typedef struct {
    const Node *cause; /* null if there is no demand */
    Purpose purpose;
    int wanted, required;
} Demand;

/* How many times larger, or smaller, than in a profile a value may be. */
enum { MEASURED_MARGIN = 4 };

/* The width of the formats that a tolerance may allow. */
enum { SHORT_BITS = 16 };

enum { NO_FORMAT_WILL_DO = MAX_FRACTION + 1 };

/* Where a value is held at run time, since analysis has believed that it lies there. */
typedef struct {
    bool below, above;
    Bounds limits;
    Bounds raw; /* before it is held */
} Saturation;

static inline bool saturates(const Saturation *saturation) {
    return saturation->below || saturation->above;
}

/* Memory */

enum { ANY_OFFSET = -1 };

/* Where a pointer may point. The offset is that of the same field in an array's first element. */
typedef struct {
    Object *object;
    int64_t offset;
} Place;
typedef VEC(Place) PlaceVec;

typedef enum { OBJECT_GLOBAL, OBJECT_STACK, OBJECT_HEAP, OBJECT_OUTSIDE } ObjectKind;

struct Object {
    ObjectKind kind;
    unsigned id, depth; /* depth counts the pointers followed into outside memory */
    LLVMValueRef global;
    Routine *entry; /* if it is a function, which escapes if code out of sight may call it */
    Node *allocation;
    LLVMTypeRef type; /* of one element; the heap's is known from its first use */
    CellVec cells;    /* by offset */
    const char *escape;
    Object *shareds; /* the block for the shared variables of a task */
    bool is_many;    /* it stands for several blocks that may be alive together */
    bool outlives_calls, is_reduced;
    unsigned packing; /* by which every offset and size in it is divided; or zero */
};

struct Cell {
    Object *object;
    int64_t offset;
    LLVMTypeRef type;
    unsigned id;
    PlaceVec targets;
    VEC(Claim) claims;
    Storage *storage;
    const char *escape; /* why code that we cannot see may use it; or null */
    bool is_written, is_copied_to;
    bool is_locked; /* it is written under a lock, or atomically */
    bool is_async;  /* a reentrant routine uses it, and it outlives the call */
    Bounds seen;
};

enum { UPDATE_ADDS = 1, UPDATE_MULTIPLIES = 2, UPDATE_REPLACES = 4 };

/* Cells that need one format, because some instruction may touch any of them. */
struct Storage {
    CellVec cells;
    NodeVec loads, stores;
    Format format;
    const char *refusal; /* why it stays floating point */
    bool is_wanted, is_contended;
    bool is_moved_as_bytes;
    bool is_short;    /* it has SHORT_BITS, */
    int dropped_bits; /* and leaves this many of them unused, so that a product needs no shift */
    Node *contents;   /* stands for all that it holds, in the flow of numbers */
    unsigned updates; /* the ways in which threads change it, in no known order */
    Bounds terms;     /* that they add */
    Bounds seen;      /* all that it has held in the latest analysis */
    Bounds assumed;   /* what a thread may find in it while others are at work */
    unsigned widenings[3];
    Bounds needed; /* what its format has to hold */
};

/* Code */

typedef enum {
    OP_OPAQUE, /* not understood: its result is unknown, and its pointer operands escape */
    OP_INERT,  /* its result is unknown, but it does nothing that matters */
    OP_CONSTANT,
    OP_ADDRESS,
    OP_PHI,
    OP_COPY, /* also parameters, returns, and casts between floating-point types */
    OP_PIN,
    OP_SELECT,
    OP_INTEGER, /* arithmetic and casts; `opcode` says which */
    OP_INTEGER_COMPARE,
    OP_OFFSET,

    OP_COMPARE,
    OP_FROM_INTEGER,
    OP_TO_INTEGER,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_NEGATE,
    OP_ABS,
    OP_MIN,
    OP_MAX,
    OP_FLOOR,
    OP_CEIL,
    OP_DIVIDE,
    OP_SQRT,
    OP_SIN,
    OP_COS,
    OP_EXP,
    OP_LOG,
    OP_ATAN2,
    OP_LIBRARY, /* a function of libm that has no fixed-point version */

    OP_CLAIM,
    OP_ALLOCATE,
    OP_LOAD,        /* address */
    OP_STORE,       /* address, value; `opcode` is a StoreKind */
    OP_COPY_MEMORY, /* to, from, length */
    OP_FILL,        /* address, byte, length */
    OP_CALL,
    OP_BRANCH,
} Op;

typedef enum {
    STORE_PLAIN,
    STORE_IF_UNCHANGED, /* the end of a compare-and-swap loop */
    STORE_SUM,          /* this and the rest are atomicrmw */
    STORE_DIFFERENCE,
    STORE_EXTREME,
    STORE_UNKNOWN,
} StoreKind;

typedef struct {
    Node *node;
    int index;     /* among the instruction's operands; negative if it is not one of them */
    Block *from;   /* for a phi */
    int64_t scale; /* for an index */
    Format format; /* in which the user takes it */
    Bounds seen, needed;
    Demand demand; /* on an operand of a product or a routine */
    Bounds limits; /* of what comes as floating point */
    bool is_held;  /* within `domain`, which only a margin could take it out of */
    Bounds domain;
    bool is_implied; /* a divisor that ranges/relations.c keeps from zero */
    double nudge;    /* added to a constant that is compared in fixed point */
} Use;

/* A real that a copy of memory puts under a `final` range. */
typedef struct {
    int64_t distance; /* from the start of the copy */
    Cell *cell;
    Scalar stated;
    Bounds tolerated;
    Saturation saturation;
} CopiedField;

/* Where a node stands among OpenMP's constructs, with those around its callers. */
typedef struct {
    Routine *team;     /* the innermost parallel region */
    Loop *shared_loop; /* the worksharing loop of that team */
    bool is_single;    /* one thread of the team runs it, not each */
    bool is_exclusive; /* under a lock, or atomic */
} Site;

struct Node {
    Op op;
    unsigned id, opcode; /* opcode is LLVM's, or a predicate */
    LLVMValueRef ir;
    bool is_helper; /* one step of `ir`, which another node stands for */
    LLVMTypeRef type;
    unsigned bits; /* of the number, 0 for anything else */
    bool is_real, has_no_wrap;
    bool is_pointer;    /* or an aggregate in a register, taken as a pointer to a copy of it */
    bool is_speculated; /* it matters only when the select that it feeds picks it */
    Block *block;       /* null for a constant */
    Use *uses;
    unsigned use_count;
    NodeVec users;
    double number;    /* a constant; an offset in bytes; the scale of a logarithm or a power */
    Routine *callee;  /* of a call */
    Mark *mark;       /* of a pin or a claim, or the one that `stated` comes from */
    Scalar stated;    /* all that annotations say about the value */
    Bounds tolerated; /* the stated range and its margin */
    bool has_borrowed_range; /* from the variable that it goes to */
    bool is_implied;         /* a relation between its operands narrows it, */
    Bounds implied;          /* to this, in exact arithmetic */
    bool is_quotient;        /* a product that stands for a division by a constant */

    NodeVec sources, readers; /* see flow.h */
    Cycle *cycle;

    PlaceVec places;
    Object *object; /* that it allocates */
    CellVec cells;  /* that it loads or stores; for a copy, pairs of destination and source */
    VEC(CopiedField) final_fields;

    Site site;
    bool is_unordered; /* threads come here in no known order */
    bool is_identity;  /* stores the starting value of a min or max reduction */
    bool is_tied;      /* has the format of the memory that it updates */
    double repeats;    /* how many threads may make this update */
    Node *factor;      /* of an update that multiplies */
    Node *share;       /* one thread's part of a sum or product, which this store combines */

    bool is_wanted;
    bool may_flip; /* rounding may turn this comparison the other way */
    bool tests_nan;
    bool is_doubted;  /* its range rests on one that is stated for an integer */
    bool keeps_sign;  /* its margin must not reach across zero */
    bool is_unbiased; /* it is part of long-lived state, or feeds such state */
    bool is_short;    /* a product whose operands are both cut to SHORT_BITS */
    bool has_room;    /* it serves only targets that are proved to meet their tolerances */
    bool is_term;     /* of a dot product, and so rounded to nearest with ties upward */
    double tolerance; /* the error that it may have, if it is a target; or zero */
    Demand demand;
    Saturation saturation;
    enum { KEPT_FOR_RANGE, KEPT_FOR_ACCURACY, KEPT_FOR_COST } kept_for;
    const char *refusal;
    Format format; /* of the result; for a comparison or a store, of the operands */
    Bounds seen, needed;
    LLVMValueRef converted;
    LLVMValueRef in_memory; /* the integer that a plain access reads or writes, once converted */
};

struct Block {
    LLVMBasicBlockRef ir;
    unsigned id;
    Routine *routine;
    Loop *loop;
    NodeVec phis, nodes; /* the last node is the terminator */
    BlockVec successors;
    Block *rejoin; /* its post-dominator, or null */
};

struct Loop {
    unsigned id;
    Loop *parent;
    Block *header;
    BlockVec blocks; /* its own and its inner loops' headers, in reverse postorder */
    bool is_shared;  /* its iterations are divided among threads */
    bool deals_chunks;
    bool may_be_filter; /* state may feed back linearly from one trip to the next */
    double most_trips;  /* in one run of it */
    CellVec swept;      /* no two trips touch one element of these */
};

struct Routine {
    LLVMValueRef function, original;
    Node *call; /* null for an entry point */
    NodeVec parameters;
    Node *result;
    Loop body; /* as if it were a loop of one trip */
    BlockVec blocks;
    unsigned depth;
    bool is_reentrant; /* it may run any number of times, at any moment */
    bool is_team;
    bool is_chaotic; /* its threads signal to each other, so any access may come in any order */
    bool is_changed;
    double threads; /* of a team */
};

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    Analyses *analyses;

    VEC(Mark *) marks;
    VEC(Routine *) routines; /* callers come first */
    IrValueVec opaque_functions;
    NodeVec nodes;
    NodeVec flow; /* those and the storages' contents, sources first but for cycles */
    unsigned block_count, loop_count;
    VEC(Object *) objects;
    CellVec cells;
    VEC(Storage *) storages;
    Map object_of_global;
    int word;              /* in bits */
    double tolerance;      /* of the targets that state none; or zero */
    double compared_share; /* for -fprecision-compare; or zero */
    bool is_narrowed;      /* to meet a tolerance */
    bool has_measures;     /* from a range file */
    bool has_failed;
} Program;

static inline Node *operand(const Node *node, unsigned index) {
    return node->uses[index].node;
}

static inline bool is_real_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind ||
           LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

static inline bool is_pointer_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static inline bool is_arithmetic(Op op) {
    return op >= OP_COMPARE && op <= OP_ATAN2;
}

/* Whether one of the routines in runtime/ computes it. */
static inline bool needs_kernel(Op op) {
    return op >= OP_DIVIDE && op <= OP_ATAN2;
}

/* Whether a product or a converted integer goes to the nearest number of its format, not down. */
static inline bool rounds_result(const Node *node) {
    return node->is_unbiased || node->is_term || node->is_quotient;
}

static inline bool is_access(const Node *node) {
    return node->op == OP_LOAD || node->op == OP_STORE;
}

static inline bool is_atomic_sum(const Node *node) {
    return node->op == OP_STORE && (node->opcode == STORE_SUM || node->opcode == STORE_DIFFERENCE);
}

/* Its result is taken to be either a new block or the old one. */
static inline bool is_reallocation(const Node *node) {
    return node->op == OP_ALLOCATE && node->use_count == 1;
}

static inline Storage *storage_of(const Node *access) {
    return access->cells.count > 0 ? access->cells.items[0]->storage : NULL;
}

static inline bool is_short_access(const Node *node) {
    return is_access(node) && is_fixed(node->format) && storage_of(node)->is_short;
}

static inline bool is_in_loop(const Block *block, const Loop *loop) {
    const Loop *around = block->loop;
    while (around && around != loop)
        around = around->parent;
    return around;
}

static inline bool is_exit_test(const Block *block) {
    return block->successors.count == 2 && (!is_in_loop(block->successors.items[0], block->loop) ||
                                            !is_in_loop(block->successors.items[1], block->loop));
}

static inline const Node *caller_of(const Node *node) {
    return node->block->routine->call;
}

static inline bool runs_in_loop(const Node *node, const Loop *loop) {
    while (node && node->block->routine != loop->header->routine)
        node = caller_of(node);
    return node && is_in_loop(node->block, loop);
}

/* The one of its own, or else the program's; zero for none. */
static inline double tolerance_of(const Program *program, const Mark *mark) {
    return mark->annotation.target ? mark->annotation.tolerance ?: program->tolerance : 0;
}

/* ir_queries.c */
const char *callee_name(LLVMValueRef instruction); /* "" unless it calls a function directly */
IrValueVec users_of(Arena *arena, LLVMValueRef value);
IrValueVec calls_to(const Program *program, const char *names);
LLVMValueRef declare_function(const Program *program, const char *name, LLVMTypeRef type);
void build_before(const Program *program, LLVMValueRef instruction);
void erase_function(const Program *program, LLVMValueRef function);
bool is_internal(LLVMValueRef global);
bool lacks_long_multiply(LLVMModuleRef module);
bool is_aggregate_type(LLVMTypeRef type);
bool is_number_type(LLVMTypeRef type);
bool fits_in_register(Program *program, LLVMValueRef slot);
void set_type(Node *node, LLVMTypeRef type);
