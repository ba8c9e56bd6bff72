/* What the transformations share. */
#pragma once

#include "nest/choose/choose.h"
#include "nest/model/facts.h"
#include "nest/order/check.h"

typedef struct {
    Model *model;
    const Tuning *tuning;
    Graph graph;
    Choice choice;
} Chooser;

/* A loop of the current schedule. */
typedef struct {
    Span span;
    unsigned depth;
} Target;

/* Each looks at one loop, and returns whether it has changed the schedule. */
typedef bool Transformation(Chooser *c, Target loop);
Transformation tile_products, interchange, tile_for_cache, jam, advance_time_steps, fuse,
    split_range, free_from_recurrence;

/* proposals.c */

static inline bool is_forced(const Chooser *c) {
    return c->tuning->forced_size > 0;
}

static inline unsigned size_or_forced(const Chooser *c, int64_t size) {
    return c->tuning->forced_size ?: (unsigned)size;
}

static inline Level level_of(const Chooser *c, Target loop) {
    return c->choice.schedule.items[loop.span.begin].levels[loop.depth];
}

/* Whether each piece steps through a counter of its own here, and has room for two more levels. */
bool is_plain_loop(const Chooser *c, Target loop);
const Piece *deepest_piece(const Chooser *c, Target loop);

/* Puts `pieces` in the place of a loop's, if that is legal and `change` can pay. */
bool propose(Chooser *c, Target loop, Schedule pieces, Change change);
void note_change(Chooser *c, Change change);

/* Gives each of the loop's components a loop of its own, but for neighbours with one wish, and
 * transforms those whose wish is not 0. Leaves all as it was if that comes to nothing. */
enum { WISH_TO_BE_ALONE = -1 };
typedef int Wish(Chooser *c, Schedule component, unsigned depth);
bool distribute_for(Chooser *c, Target loop, Wish *wish, Transformation *transformation);

/* The pieces in the order of their groups' numbers, each group in a loop of its own. */
Schedule distributed(Chooser *c, Target loop, const unsigned *groups);

/* footprints.c */

enum { LINE_BYTES = 64, LEAST_TRIPS = 16 };

/* The lines that an access touches for each iteration of a loop; a little over 1 for far strides.
 */
double lines_per_trip(Model *model, const Site *site, const SourceLoop *loop);
bool is_contiguous(Model *model, const Site *site, const SourceLoop *loop);

Polynomial most_trips(Model *model, const SourceLoop *loop, Facts facts);
void need_trips(Model *model, Facts *needs, const SourceLoop *loop, Facts facts, int64_t trips);

/* Roughly the bytes that a site touches in the loops from `outer` inward. */
Polynomial footprint_of(Model *model, const Site *site, const SourceLoop *outer);
void need_footprint(Chooser *c, Facts *needs, Target loop, int64_t bytes);

/* The operations of a statement, with slow ones counted many times. */
unsigned work_of_statement(const Statement *statement);

/* On integers: roughly how long it takes from reading what it stored a little earlier. */
unsigned cycles_of_recurrence(Model *model, const Statement *statement);

/* Whether LLVM would make good vector code of it, in a loop that carries no dependence. */
bool is_vector_friendly(Model *model, const Statement *statement, const SourceLoop *loop);

/* Whether it sums over the loop in a way that LLVM may reorder. */
bool is_free_sum(const Statement *statement, const SourceLoop *loop);

/* Whether a value that a loop's pieces store is read by a later iteration of it. */
bool feeds_itself(Chooser *c, Schedule pieces, Span span, unsigned depth);

/* kernels.c: null if the piece's loops from this depth inward hold no three that suit one. */
Kernel *plan_kernel(Chooser *c, const Piece *piece, unsigned depth);
void size_kernel(const Chooser *c, Kernel *kernel, LLVMTypeRef type, unsigned most_depth);
bool has_exact_bounds(Model *model, const Kernel *kernel);

/* tiles.c: whether the source has tiles here, or a pragma gives their size or forbids them. */
bool is_tiled_by_user(const Chooser *c, Target loop);

/* These finish the schedule, in this order. */
bool contract_temporaries(Chooser *c);
void shrink_arrays(Chooser *c);
void annotate_loops(Chooser *c);
