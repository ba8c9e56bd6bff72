/* An order for a model's statements, as a table.
 *
 * Each row is a piece of a statement, with a level for each loop around it. Neighbouring rows share
 * a loop for as long as their levels have the same band; where they stop sharing, the upper row
 * runs first.
 *
 *     for (i...) {                        c[i][j] = 0      A: i   B: j
 *         for (j...) c[i][j] = 0;         c[i][j] += ...   A: i   C: k   D: j
 *         for (k...) for (j...) c[i][j] += ...;
 *     }
 */
#pragma once

#include "nest/model/relations.h"

enum { MAX_LEVELS = MAX_NEST_DEPTH + 4 };

/* An element that stays in a register throughout a loop. */
typedef struct {
    SiteVec sites;
    bool is_written;
    bool is_per_copy; /* each copy of the unrolled body has its own */
} KeptCell;

/* One loop of the new nest. */
typedef struct {
    SourceLoop *source; /* the one that the report shows it as */
    bool is_changed;
    bool is_sunk;     /* moved inward, past others */
    bool is_tiled;    /* it goes through one tile */
    bool is_jammed;   /* it has a loop inside that is to be unrolled */
    bool is_unrolled; /* wherever it makes all its trips */
    bool is_parallel; /* it is innermost, and its accesses can go into vectors as they are */
    bool is_settled;  /* the vectorizer must not take it for an outer loop */
    VEC(KeptCell) kept;
} Band;

typedef enum {
    LEVEL_WHOLE,  /* value */
    LEVEL_TILE,   /* floor(value / size) */
    LEVEL_WITHIN, /* value mod size */
} LevelKind;

typedef struct {
    Band *band;
    SourceLoop *loop; /* whose counter it steps through; null if the other levels do that */
    Polynomial value;
    LevelKind kind;
    int64_t size;
} Level;

/* A part of an expression that is worked out ahead, and packed for a tile's rows or its lanes. */
typedef struct {
    Expr *expr;
    bool is_by_lane;
} PackedOperand;

/* Three loops that run in tiles of registers. Each cell sees `sum` rise; the cells are in no order,
 * and the operands are read before any of them. */
typedef struct {
    SourceLoop *rows, *lanes, *sum;
    Facts facts;
    Polynomial block_start; /* a symbol in those, if a level is a tile of `sum` */
    VEC(PackedOperand) operands;
    VEC(Expr *) updates; /* the operations that depend on the cell, in order */
    unsigned lane_operands_at_once;
    unsigned tile_rows, tile_vectors, vector_lanes;
    unsigned block_rows, block_lanes, block_depth;
} Kernel;

typedef struct {
    Statement *statement;
    isl_set *instances;
    bool is_partial; /* those are not all of the statement's */
    Level levels[MAX_LEVELS];
    unsigned depth;
    Kernel *kernel; /* inside those levels; or null */
} Piece;
typedef VEC(Piece) Schedule;

typedef struct {
    unsigned begin, end;
} Span;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define each_piece(piece, schedule, span)                                                          \
    for (Piece *piece = (schedule).items + (span).begin; piece < (schedule).items + (span).end;    \
         piece++)
// NOLINTEND(bugprone-macro-parentheses)

static inline Span whole_of(Schedule schedule) {
    return (Span){0, schedule.count};
}

static inline SourceLoop *loop_of(const Piece *piece) {
    return loop_at(piece->statement->at);
}

static inline Facts facts_of(const Piece *piece) {
    return piece->statement->at.place->facts;
}

static inline Frame frame_of(const Piece *piece) {
    return (Frame){loops_down_to(loop_of(piece)), 0};
}

Schedule source_schedule(Model *model);
Schedule copy_of_span(Model *model, Schedule schedule, Span span);
Schedule with_span_replaced(Model *model, Schedule schedule, Span span, Schedule replacement);

unsigned shared_levels(Schedule schedule, unsigned first, unsigned second);

/* The pieces from `begin` on that share its loop at this depth; or it alone, if it has none. */
Span span_from(Schedule schedule, unsigned begin, unsigned depth);
unsigned height_of(Schedule schedule, Span span, unsigned depth);

/* Whether a loop has no other inside it, once those that are to be unrolled have been. */
bool is_innermost_band(Schedule schedule, Span span, unsigned depth);

Band *new_band(Model *model, SourceLoop *source);
void insert_level(Piece *piece, unsigned depth, Level level);
Level remove_level(Piece *piece, unsigned depth);

/* Gives pieces loops of their own from a depth inward, in the shape that they had. */
void renew_bands(Model *model, Schedule schedule, Span span, unsigned depth);

isl_aff *coordinate_in(Model *model, Frame frame, Level level);

/* Whether a site reads or writes just the element that its statement writes. */
bool is_target_cell(Model *model, const Statement *statement, const Site *site);
bool moves_with(const Site *site, const SourceLoop *loop);

void print_schedule(Model *model, Schedule schedule, Text *out);
