/* A nest, or a run of neighbouring nests, as statements over integer polyhedra.
 *
 * Each loop has a counter that rises by 1 from `first` to `last`. Addresses, bounds and some
 * conditions are polynomials in those counters and in values that the nest does not change. The
 * model is true to the IR only while its assumptions hold, which the guard tests as the code runs.
 */
#pragma once

#include "depend/polynomial.h"

enum { MAX_NEST_DEPTH = 7, MAX_STATEMENTS = 32, MAX_SITES = 160, MAX_PLACES = 200 };

/* A conjunction: none of the polynomials is negative. */
typedef PolynomialVec Facts;

typedef struct SourceLoop SourceLoop;
typedef VEC(SourceLoop *) SourceLoopVec;
typedef struct Place Place;
typedef struct Array Array;
typedef struct Expr Expr;

struct SourceLoop {
    IrLoop *ir;
    SourceLoop *parent; /* null at the top of the model */
    unsigned depth;     /* 0 there */
    unsigned symbol;    /* of its counter */
    Polynomial counter, first, last;
    Place *entry, *header, *back_edge;
    LLVMMetadataRef id, location;
    bool is_innermost;
};

/* A block, or an edge between two. A loop's back edge is also passed on the way out. */
struct Place {
    LLVMBasicBlockRef block; /* for an edge, the one that it leaves */
    LLVMBasicBlockRef to;    /* null for a block */
    SourceLoop *loop;
    VEC(Place *) sources;
    unsigned successors;
    Place *dominator;
    bool is_like_dominator; /* it runs whenever that does */

    LLVMValueRef condition; /* of an edge, unless the guard settles it */
    bool is_taken_if;
    bool is_absorbed; /* the facts say the same */

    Facts facts;
    bool is_conditional; /* it may be skipped even where the facts hold */
    bool is_restricted;  /* some facts are from branches, not from loops */
    unsigned order, end; /* its instructions, or an edge's copies to phis, lie between these */
};

/* A moment in an iteration. Orders rise through the text of the nest. */
typedef struct {
    Place *place;
    unsigned order;
} Point;

typedef enum {
    SYMBOL_COUNTER,
    SYMBOL_VALUE,      /* a pointer, or an integer with its sign extended */
    SYMBOL_QUOTIENT,   /* of a polynomial with no counter, rounded down */
    SYMBOL_ROWS,       /* the rows whose pointers are `divisor` bytes apart from `dividend` on */
    SYMBOL_PITCH,      /* the made-up distance between those of the symbol before */
    SYMBOL_BLOCK_START /* a counter, rounded down to a multiple of the divisor */
} SymbolKind;

typedef struct {
    SymbolKind kind;
    SourceLoop *loop;
    LLVMValueRef value;
    Polynomial dividend;
    int64_t divisor;
    unsigned loads_needed; /* how many of the held loads come before it can be computed */
} Meaning;

/* An access to an array. */
typedef struct {
    Array *array;
    LLVMValueRef inst; /* null for a temporary's */
    Point at;
    Facts facts;
    bool writes;
    bool is_conditional;
    Polynomial address, bytes;
    PolynomialVec subscripts; /* only in arrays that the nest writes */
    Polynomial width;         /* how many values of the last subscript it covers */
    LLVMTypeRef type;         /* null for a memset or a memcpy */
    unsigned alignment;
} Site;
typedef VEC(Site *) SiteVec;

/* The memory behind one pointer; or a temporary, which stands for values that LLVM keeps in
 * registers. That starts with a cell for each iteration of the loops around it. */
struct Array {
    unsigned number;
    Polynomial base;
    SiteVec sites;
    bool is_written;
    Polynomial row_bytes; /* the stride of the first subscript */
    PolynomialVec
        row_ends[2];   /* with row pointers: candidates for the first row, and the last negated */
    int64_t kept_rows; /* if it has shrunk: a power of two, from `first_kept_row` on */
    Polynomial first_kept_row;

    LLVMTypeRef temporary_type; /* null for the program's own */
    SourceLoopVec expanded;     /* the loops that a temporary has a subscript for */
    LLVMValueRef result;        /* the value that it holds for the code after the nest, if any */
    Polynomial bytes;           /* of one that is on the heap */
};

typedef enum {
    EXPR_FIXED,      /* `value`, from before the nest */
    EXPR_POLYNOMIAL, /* `polynomial`, as a `type` */
    EXPR_READ,       /* `site` */
    EXPR_OPERATION,  /* the instruction `value`, on `operands` */
    EXPR_CHOICE,     /* operand 1 if operand 0 is true, else operand 2; the other does not run */
} ExprKind;

struct Expr {
    ExprKind kind;
    LLVMTypeRef type;
    LLVMValueRef value;
    Polynomial polynomial;
    Site *site;
    VEC(Expr *) operands;
};

/* if (condition) target = value. A memset or memcpy is a value of no type, which does the writing.
 */
typedef struct {
    unsigned number;
    Point at;
    Expr *condition; /* or null */
    Site *target;
    Expr *value;
    SiteVec sites; /* the target, and then all that it reads */
} Statement;

/* A load that the nest repeats, and that the guard does once instead. */
typedef struct {
    LLVMValueRef load;
    bool is_harmless; /* wherever it is done */
    Facts reached; /* else the nest does it if these hold, and what is assumed of earlier values */
} HeldLoad;

typedef struct {
    Array *first, *second;
} ArrayPair;

typedef struct Model {
    Arena *arena;
    Nest *nest; /* the symbols */
    VEC(Meaning) meanings;

    SourceLoopVec loops; /* in the order of the text, as are the next three */
    VEC(Place *) places;
    SiteVec sites;
    VEC(Statement *) statements;
    VEC(Array *) arrays;
    Place *entry, *exit; /* edges */

    Map inside;    /* the blocks */
    Facts assumed; /* with no counter */
    VEC(HeldLoad) held;
    VEC(ArrayPair) apart;      /* these are assumed not to overlap */
    Polynomial spare_for_rows; /* not negative if it pays to compare their rows in pairs */

    Map same_values; /* phis that have one value on all the ways that the model knows */

    struct Polyhedra *polyhedra; /* null until isl is needed */
    const char *refusal;
} Model;

/* Keeps the first reason, and returns false. */
__attribute__((format(printf, 2, 3))) bool refuse_nest(Model *model, const char *format, ...);

static inline SourceLoop *loop_at(Point point) {
    return point.place->loop;
}

/* How many loops there are, from the top down to this one; which may be null. */
static inline unsigned loops_down_to(const SourceLoop *loop) {
    return loop ? loop->depth + 1 : 0;
}

SourceLoop *loop_at_depth(SourceLoop *inner, unsigned depth);
SourceLoop *common_loop(SourceLoop *a, SourceLoop *b);
bool encloses(SourceLoop *outer, SourceLoop *inner); /* or is it; null encloses all */
bool place_dominates(const Place *above, const Place *below);

static inline bool is_inside(const Model *model, LLVMValueRef value) {
    return LLVMIsAInstruction(value) && map_get(&model->inside, LLVMGetInstructionParent(value));
}

static inline LLVMValueRef resolved(const Model *model, LLVMValueRef value) {
    return map_get(&model->same_values, value) ?: value;
}

bool may_raise_exception(LLVMValueRef inst); /* of floating point; a call aside */

Array *add_array(Model *model);

static inline unsigned base_symbol(const Array *array) {
    return array->base.terms.items[0].symbols[0];
}

static inline bool is_temporary(const Array *array) {
    return array->temporary_type;
}

static inline bool is_register(const Array *array) {
    return is_temporary(array) && array->expanded.count == 0;
}

/* Gives the sites of a temporary the subscripts that `expanded` says. */
void subscript_temporary(Model *model, Array *array);

/* Numbers the statements, and lists the sites of each, and of each temporary. */
void list_sites(Model *model);

static inline int64_t bytes_of_type(const Model *model, LLVMTypeRef type) {
    return (int64_t)LLVMStoreSizeOfType(model->nest->layout, type);
}
