/* What the files of this folder share. Counters and polynomials are i64. */
#pragma once

#include "nest/emit/emit.h"
#include "nest/model/facts.h"

typedef struct {
    LLVMValueRef slot, address;
    const Site *site;
    const KeptCell *cell;
    int64_t copy;
    bool is_written; /* in this loop, which may lack some statements of its band */
} KeptValue;

typedef struct {
    Model *model;
    Arena *arena;
    Schedule schedule;
    LLVMContextRef context;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    LLVMTypeRef word, pointer;
    LLVMBasicBlockRef fallback, last_block; /* new blocks go before the second */

    LLVMValueRef *symbols;  /* by number; a counter has its value for the current statement */
    Map fixed;              /* values of the source's nest, to their copies in the guard */
    LLVMValueRef overflows; /* in the guard: whether any arithmetic since its last test has */
    bool is_in_guard;

    LLVMValueRef *storage; /* of temporaries, by array */
    LLVMValueRef scratch, panels;
    LLVMMetadataRef *scopes, *other_scopes; /* lists of alias scopes, by array */
    LLVMMetadataRef written_scopes;         /* those of all the arrays that are written */
    LLVMMetadataRef access_group;           /* in a parallel loop */
    VEC(KeptValue) kept;                    /* in the current loop */
    int64_t copy;                           /* of the unrolled body */

    MadeLoopVec made;
    unsigned depth;   /* of the loops that are open */
    const char *role; /* of those that are opened now */
} Emitter;

/* values.c */

static inline LLVMValueRef word(const Emitter *e, int64_t value) {
    return LLVMConstInt(e->word, (uint64_t)value, true);
}

static inline LLVMValueRef emit_add(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildNSWAdd(e->builder, a, b, "");
}

static inline LLVMValueRef emit_offset(Emitter *e, LLVMValueRef a, int64_t constant) {
    return constant ? emit_add(e, a, word(e, constant)) : a;
}

static inline LLVMValueRef emit_subtract(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildNSWSub(e->builder, a, b, "");
}

static inline LLVMValueRef emit_scaled(Emitter *e, LLVMValueRef a, int64_t factor) {
    return LLVMBuildNSWMul(e->builder, a, word(e, factor), "");
}

static inline LLVMValueRef emit_at_most(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildICmp(e->builder, LLVMIntSLE, a, b, "");
}

static inline LLVMValueRef emit_and(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return a && b ? LLVMBuildAnd(e->builder, a, b, "") : a ?: b;
}

LLVMValueRef emit_min(Emitter *e, LLVMValueRef a, LLVMValueRef b); /* `a` may be null */
LLVMValueRef emit_max(Emitter *e, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef emit_floor_quotient(Emitter *e, LLVMValueRef a, int64_t divisor);
LLVMValueRef call_intrinsic(Emitter *e, const char *name, LLVMTypeRef *types, unsigned type_count,
                            LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_bytes_past(Emitter *e, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef new_slot(Emitter *e, LLVMTypeRef type);
LLVMBasicBlockRef new_block(Emitter *e, const char *name);

/* A copy of a value that is fixed in the source's nest. A load is done at the first call for it. */
LLVMValueRef emit_fixed(Emitter *e, LLVMValueRef value);
LLVMValueRef emit_symbol(Emitter *e, unsigned symbol);
LLVMValueRef emit_polynomial(Emitter *e, Polynomial a);
LLVMValueRef emit_row(Emitter *e, unsigned rows_symbol, LLVMValueRef row);
LLVMValueRef emit_pointer(Emitter *e, Polynomial a);

static inline void bind_counter(Emitter *e, const SourceLoop *loop, LLVMValueRef value) {
    e->symbols[loop->symbol] = value;
}

/* control.c */

/* Code between these two runs if the condition, which may be null, holds. */
LLVMBasicBlockRef open_if(Emitter *e, LLVMValueRef condition);
void close_if(Emitter *e, LLVMBasicBlockRef end);
LLVMBasicBlockRef open_else(Emitter *e, LLVMBasicBlockRef end); /* returns the new end */

typedef struct {
    LLVMValueRef first, last;
} Range;

typedef struct {
    LLVMValueRef counter, last;
    int64_t step;
    LLVMBasicBlockRef header;
    const SourceLoop *source;
} Counted;

/* A loop that runs at least once. */
Counted open_loop(Emitter *e, const SourceLoop *source, Range range, int64_t step);
void close_loop(Emitter *e, Counted loop, LLVMMetadataRef id);

/* An ID that shows a loop as `source`, and keeps this stage from it. */
typedef enum { LEAVE_OPEN, LEAVE_UNVECTORIZED, LEAVE_AS_IT_IS } LoopFuture;
LLVMMetadataRef id_for_loop(Emitter *e, const SourceLoop *source, LoopFuture future);

/* statements.c. The counters must be bound. */

LLVMValueRef emit_address(Emitter *e, const Site *site);
LLVMValueRef load_site(Emitter *e, const Site *site, LLVMValueRef address, LLVMTypeRef type);
void store_site(Emitter *e, const Site *site, LLVMValueRef address, LLVMValueRef value);
LLVMValueRef emit_expression(Emitter *e, const Expr *expr);
void emit_statement(Emitter *e, const Statement *statement);
void locate_at(Emitter *e, const Statement *statement);
void declare_scopes(Emitter *e);

/* ranges.c: where facts hold, as code. Counters other than the loop's must be bound. */

Range bounds_from(Emitter *e, Facts facts, const SourceLoop *loop,
                  Range within); /* its ends may be null */
LLVMValueRef emit_facts_without(Emitter *e, Facts facts, const SourceLoop *loop); /* or null */
Facts projected(Emitter *e, Facts facts, const SourceLoop *loop);

typedef struct {
    LLVMBasicBlockRef end;
    Counted loop;
    Range part; /* the current step's */
} Sweep;

/* A loop of the kernel's, which may run no times. It binds the counter. */
Sweep open_sweep(Emitter *e, const SourceLoop *loop, Range range, int64_t step);
void close_sweep(Emitter *e, Sweep sweep);

/* pack.c, tile.c and kernel.c */

typedef struct {
    const Statement *statement;
    const Kernel *kernel;
    LLVMValueRef *panels;     /* by operand */
    LLVMValueRef edge;        /* room for a tile's cells */
    Range rows, lanes, steps; /* that the panels hold */
} Panels;

static inline unsigned lanes_of_tile(const Kernel *kernel) {
    return kernel->tile_vectors * kernel->vector_lanes;
}

LLVMValueRef emit_panel_address(Emitter *e, const Panels *panels, unsigned operand,
                                LLVMValueRef first, LLVMValueRef step);
void emit_packing(Emitter *e, const Panels *panels, bool is_by_lane);
void emit_tile(Emitter *e, const Panels *panels, Range rows, Range lanes);
LLVMValueRef emit_kernel_bytes(Emitter *e, const Piece *piece);
void emit_kernel(Emitter *e, const Piece *piece);

/* loops.c, scratch.c, overlaps.c and guard.c */

void emit_loops(Emitter *e, isl_ast_node *loops);
bool needs_scratch(const Model *model, Schedule schedule);
LLVMValueRef emit_allocation(Emitter *e); /* returns whether it succeeded; null if none is needed */
void emit_release(Emitter *e);
void test_overlaps(Emitter *e, void (*go_on_if)(Emitter *e, LLVMValueRef condition));
void emit_guard(Emitter *e, Facts needs);
