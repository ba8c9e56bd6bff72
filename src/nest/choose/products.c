/* Tiling for registers and caches, of statements that sum over one loop for the cells of two
 * others.
 *
 * One that depends on nothing else in its nest becomes a kernel as it is. In a factorization or a
 * triangular solve, finished cells are the operands of others. There the summing loop runs in
 * blocks:
 *
 *     for (K...) {
 *         all the work of the steps in K, in the source's order, but for the bulk
 *         the bulk: the cells whose sums go on past K, as a kernel
 *     }
 */
#include "nest/choose/chooser.h"

#include "depend/recursion.h"

enum {
    BLOCK = 32,
    LEAST_SIDE = 12,
    LEAST_SIDE_BESIDE_VECTOR_SUM = 192,
    LEAST_BLOCKS = 5,
    MAX_TRIES = 12
};

/* LLVM makes good vector code of a sum along rows that it may reorder. Returns the bytes of the
 * narrowest element in such a one, or 0. With narrow ones it uses instructions that a kernel lacks.
 */
static int64_t bytes_in_vector_sum(Chooser *c, const Statement *statement) {
    const SourceLoop *loop = loop_at(statement->at);
    int64_t least = bytes_of_type(c->model, statement->target->type);
    vec_each (site, statement->sites) {
        if (moves_with(site, loop) && !is_contiguous(c->model, site, loop))
            return 0;
        least = bytes_of_type(c->model, site->type) < least ? bytes_of_type(c->model, site->type)
                                                            : least;
    }
    return is_free_sum(statement, loop) ? least : 0;
}

/* The side of the least cube that pays. With the sum innermost, the vectorizer keeps cells in
 * registers too, and has nothing to pack. It does best on a rectangle that it can read along rows.
 */
static int64_t least_mean_side(Model *model, const Piece *piece, const Kernel *kernel) {
    enum { WITH_SUM_OUTSIDE = 16, WITH_SUM_INSIDE = 44, BESIDE_BEST_VECTORS = 100 };
    if (kernel->sum != loop_of(piece))
        return WITH_SUM_OUTSIDE;
    vec_each (site, piece->statement->sites)
        if (moves_with(site, kernel->lanes) && !is_contiguous(model, site, kernel->lanes))
            return WITH_SUM_INSIDE;
    return BESIDE_BEST_VECTORS;
}

/* How many ends of a loop move with the counter of another. */
static unsigned ragged_ends(Model *model, const Kernel *kernel, Facts facts,
                            const SourceLoop *loop) {
    const SourceLoop *others[] = {kernel->rows, loop == kernel->sum ? kernel->lanes : kernel->rows};
    bool is_ragged[2] = {false};
    vec_each (fact, facts)
        if (mentions(fact, loop->symbol) &&
            (mentions(fact, others[0]->symbol) || mentions(fact, others[1]->symbol)))
            is_ragged[is_number(stride_in(model, fact, loop), 1)] = true;
    return is_ragged[0] + is_ragged[1];
}

/* A tile's ragged steps are scalar, and in a narrow band of cells most tiles are partial. */
static void need_room_between_edges(Model *model, const Piece *piece, const Kernel *kernel,
                                    Facts *needs) {
    enum { STEPS_FOR_RAGGED_END = 64, TILES_ACROSS_BAND = 8 };
    Facts facts = facts_of(piece);
    need_trips(model, needs, kernel->sum, facts,
               STEPS_FOR_RAGGED_END * ragged_ends(model, kernel, facts, kernel->sum));
    if (ragged_ends(model, kernel, facts, kernel->lanes) == 2)
        need_trips(model, needs, kernel->lanes, facts,
                   TILES_ACROSS_BAND * kernel->tile_vectors * kernel->vector_lanes);
}

static Change change_for(Chooser *c, const Piece *piece, const Kernel *kernel) {
    Model *model = c->model;
    Change change = {CHANGE_KERNEL, .kernel = kernel, .statement = piece->statement};
    const SourceLoop *loops[] = {kernel->rows, kernel->lanes, kernel->sum};
    Polynomial volume = number(model, 1);
    int64_t rival = bytes_in_vector_sum(c, piece->statement);
    if (rival > 0 && rival < bytes_of_type(model, piece->statement->target->type))
        add_fact(model, &change.needs, number(model, -1));
    for (unsigned i = 0; i < COUNT_OF(loops); i++) {
        int64_t least = kernel->sum == loop_of(piece) ? 2 * LEAST_SIDE : LEAST_SIDE;
        need_trips(model, &change.needs, loops[i], facts_of(piece),
                   rival ? LEAST_SIDE_BESIDE_VECTOR_SUM : least);
        volume = times(model, volume, most_trips(model, loops[i], facts_of(piece)));
    }
    need_room_between_edges(model, piece, kernel, &change.needs);
    int64_t side = least_mean_side(model, piece, kernel);
    add_fact(model, &change.needs, shifted(model, volume, -side * side * side));
    return change;
}

static void enter_kernel(Piece *piece, Kernel *kernel, unsigned depth) {
    for (unsigned i = piece->depth; i-- > depth;) {
        SourceLoop *loop = piece->levels[i].loop;
        if (loop == kernel->rows || loop == kernel->lanes || loop == kernel->sum)
            remove_level(piece, i);
    }
    piece->kernel = kernel;
}

static bool tile_alone(Chooser *c, Target loop) {
    Schedule pieces = copy_of_span(c->model, c->choice.schedule, loop.span);
    Kernel *kernel = pieces.count == 1 ? plan_kernel(c, pieces.items, loop.depth) : NULL;
    if (!kernel)
        return false;
    enter_kernel(pieces.items, kernel, loop.depth);
    return propose(c, loop, pieces, change_for(c, pieces.items, kernel));
}

typedef struct {
    Chooser *c;
    Target loop;
    Schedule pieces;
    Kernel **kernels;
    Level *steps; /* for each piece, the step of the summing loop that it belongs to */
    unsigned tries;
} Blocker;

/* The bulk is the cells that the step just after the block updates too; or the one just before. */
static bool split_off_bulk(Blocker *b, unsigned index, bool is_last, Piece *rest, Piece *bulk) {
    Chooser *c = b->c;
    Model *model = c->model;
    unsigned size = size_or_forced(c, BLOCK);
    Kernel *kernel = NEW(model->arena, Kernel);
    *kernel = *b->kernels[index];
    SourceLoop *sum = kernel->sum;
    kernel->block_start = add_symbol(model, (Meaning){SYMBOL_BLOCK_START, sum, .divisor = size}, 1);
    Polynomial beyond = shifted(model, kernel->block_start, is_last ? (int64_t)size : -1);
    Polynomial offset = minus(model, sum->counter, kernel->block_start);
    Facts facts = with_fact(model, kernel->facts, offset);
    add_fact(model, &facts, minus(model, number(model, size - 1), offset));
    vec_each (fact, kernel->facts)
        add_fact(model, &facts, substitute(model, fact, sum->symbol, beyond));
    kernel->facts = facts;
    size_kernel(c, kernel, rest->statement->target->type, size);

    rest->is_partial = true;
    *bulk = *rest;
    bulk->instances = keep_set(model, set_of_facts(model, frame_of(bulk), facts));
    rest->instances =
        keep_set(model, isl_set_coalesce(isl_set_subtract(isl_set_copy(rest->instances),
                                                          isl_set_copy(bulk->instances))));
    enter_kernel(bulk, kernel, b->loop.depth + 1);
    renew_bands(model, (Schedule){bulk, 1, 1}, (Span){0, 1}, b->loop.depth + 1);
    return has_exact_bounds(model, kernel);
}

static bool propose_blocks(Blocker *b, bool is_bulk_last) {
    Chooser *c = b->c;
    Model *model = c->model;
    Schedule rest = copy_of_span(model, b->pieces, whole_of(b->pieces)), bulks = {0};
    Band *band = NULL;
    for (unsigned i = 0; !band; i++)
        band = b->kernels[i] ? new_band(model, b->kernels[i]->sum) : NULL;
    unsigned size = size_or_forced(c, BLOCK);
    for (unsigned i = 0; i < rest.count; i++) {
        Piece bulk;
        insert_level(&rest.items[i], b->loop.depth,
                     (Level){band, NULL, b->steps[i].value, LEVEL_TILE, size});
        if (!b->kernels[i])
            continue;
        if (!split_off_bulk(b, i, is_bulk_last, &rest.items[i], &bulk))
            return false;
        vec_push(model->arena, &bulks, bulk);
    }
    unsigned at = is_bulk_last ? rest.count : 0;
    Change change = change_for(c, bulks.items, bulks.items[0].kernel);
    need_trips(model, &change.needs, band->source, facts_of(bulks.items), LEAST_BLOCKS * BLOCK);
    if (!propose(c, b->loop, with_span_replaced(model, rest, (Span){at, at}, bulks), change))
        return false;
    note_change(c, (Change){CHANGE_BLOCKED, band->source, .count = size});
    return true;
}

static bool goes_forward(Blocker *b, unsigned from, unsigned to) {
    return least_distance(&b->c->graph, &b->pieces.items[from], &b->pieces.items[to], b->loop.depth,
                          b->steps[from], b->steps[to]) >= 0;
}

static bool fits_earlier_steps(Blocker *b, unsigned index) {
    for (unsigned other = 0; other < b->pieces.count; other++)
        if ((other <= index || b->kernels[other]) &&
            (!goes_forward(b, index, other) || !goes_forward(b, other, index)))
            return false;
    return true;
}

/* A statement that finishes a cell belongs to the step that one of its counters names, or nearly.
 */
static bool assign_steps(Blocker *b, unsigned index) {
    static const int offsets[] = {0, -1, 1};
    if (index == b->pieces.count)
        return b->tries++ < MAX_TRIES && (propose_blocks(b, true) || propose_blocks(b, false));
    if (b->kernels[index])
        return fits_earlier_steps(b, index) && assign_steps(b, index + 1);
    const Piece *piece = &b->pieces.items[index];
    for (unsigned i = 0; i < COUNT_OF(offsets); i++) {
        for (unsigned depth = piece->depth; depth-- > b->loop.depth && b->tries < MAX_TRIES;) {
            b->steps[index].value = shifted(b->c->model, piece->levels[depth].value, offsets[i]);
            if (fits_earlier_steps(b, index) && assign_steps(b, index + 1))
                return true;
            if (is_over_budget(b->c->model))
                return false;
        }
    }
    return false;
}

static bool tile_in_blocks(Chooser *c, Target loop) {
    Arena *arena = c->model->arena;
    Blocker b = {c, loop, .pieces = copy_of_span(c->model, c->choice.schedule, loop.span)};
    b.kernels = NEW_ARRAY(arena, Kernel *, b.pieces.count);
    b.steps = NEW_ARRAY(arena, Level, b.pieces.count);
    bool has_kernel = false;
    for (unsigned i = 0; i < b.pieces.count; i++) {
        Kernel *kernel = b.kernels[i] = plan_kernel(c, &b.pieces.items[i], loop.depth);
        if (kernel)
            b.steps[i].value = kernel->sum->counter;
        has_kernel |= kernel != NULL;
    }
    return has_kernel && assign_steps(&b, 0);
}

static bool tile_group(Chooser *c, Target loop) {
    return tile_alone(c, loop) || tile_in_blocks(c, loop);
}

static int wants_kernel(Chooser *c, Schedule pieces, unsigned depth) {
    each_piece (piece, pieces, whole_of(pieces))
        if (plan_kernel(c, piece, depth))
            return WISH_TO_BE_ALONE;
    return 0;
}

/* A kernel's spills would be on the stack once for each level of a recursion. */
bool tile_products(Chooser *c, Target loop) {
    return is_plain_loop(c, loop) && !is_tiled_by_user(c, loop) &&
           wants_kernel(c, copy_of_span(c->model, c->choice.schedule, loop.span), loop.depth) &&
           !calls_itself(c->model->arena, c->model->nest->function) &&
           distribute_for(c, loop, wants_kernel, tile_group);
}
