/* Unroll-and-jam, with skewing where the rows depend on each other (Wolf and Lam, 1991).
 *
 *     for (i...)                             for (i... i += 4)
 *         for (j...)                   =>        for (j...)
 *             a[i][j] = f(a[i][j - 1],               a[i][j] = ..., a[i + 1][j - 1] = ...,
 *                         a[i - 1][j]);              a[i + 2][j - 2] = ..., a[i + 3][j - 3] = ...;
 *
 * Each row's recurrence then runs in the shadow of the others'. Or, if the rows add to one vector,
 * that is loaded and stored once for all of them. Rows that are independent are the vectorizer's.
 */
#include "nest/choose/chooser.h"

enum { MAX_SKEW = 3, MAX_WORK = 200, ROWS_FOR_REUSE = 4, MOST_ROWS = 6 };
/* Most recurrences on integers are too quick to gain, and more rows would not fit the registers. */
enum { LEAST_INTEGER_WAIT = 6, ROWS_OF_INTEGERS = 2 };

typedef struct {
    bool waits, has_floats, reuses, is_irregular;
    unsigned work; /* of the busiest inner loop */
} Motives;

static void weigh_inner_loop(Chooser *c, Target inner, Motives *motives) {
    Schedule schedule = c->choice.schedule;
    unsigned work = 0, cycles = 0;
    bool has_only_free_sums = true, is_friendly = true, shares_target = false, has_floats = false;
    each_piece (piece, schedule, inner.span) {
        const Statement *statement = piece->statement;
        const SourceLoop *rows = piece->levels[inner.depth - 1].loop,
                         *own = piece->levels[inner.depth].loop;
        bool moves_down = false;
        vec_each (site, statement->sites)
            moves_down |=
                !is_temporary(site->array) && moves_with(site, rows) && moves_with(site, own);
        cycles += cycles_of_recurrence(c->model, statement);
        work += work_of_statement(statement);
        has_only_free_sums &= is_free_sum(statement, own) ||
                              !feeds_itself(c, (Schedule){piece, 1, 1}, (Span){0, 1}, inner.depth);
        is_friendly &= is_vector_friendly(c->model, statement, own);
        shares_target |= moves_down && !moves_with(statement->target, rows);
        motives->is_irregular |= !statement->target->type;
        has_floats |= statement->target->type && type_is_float(statement->target->type);
    }
    if (!has_only_free_sums) {
        motives->waits |= has_floats || cycles >= LEAST_INTEGER_WAIT;
        motives->has_floats |= has_floats;
    } else if (is_friendly && !is_carried(&c->graph, schedule, inner.span, inner.depth)) {
        motives->reuses |= shares_target;
    } else {
        motives->is_irregular = true;
    }
    motives->work = work > motives->work ? work : motives->work;
}

static Schedule jammed(Chooser *c, Target loop, unsigned rows, int64_t skew) {
    Model *model = c->model;
    Schedule pieces = copy_of_span(model, c->choice.schedule, loop.span);
    renew_bands(model, pieces, whole_of(pieces), loop.depth);
    Band *copies = NULL;
    each_piece (piece, pieces, whole_of(pieces)) {
        unsigned index = loop.span.begin + (unsigned)(piece - pieces.items);
        Level *outer = &piece->levels[loop.depth], *inner = outer + 1;
        bool is_inside = piece->depth > loop.depth + 1;
        if (!copies || piece[-1].depth != piece->depth + 1 ||
            shared_levels(c->choice.schedule, index - 1, index) < piece->depth)
            copies = new_band(model, outer->band->source);
        copies->is_unrolled = is_inside;
        if (is_inside) {
            inner->value = plus(model, inner->value, scaled(model, outer->value, skew));
            inner->band->is_changed = inner->band->is_jammed = true;
        }
        insert_level(piece, piece->depth,
                     (Level){copies, outer->loop, outer->value, LEVEL_WITHIN, rows});
        *outer = (Level){outer->band, NULL, outer->value, LEVEL_TILE, rows};
    }
    return pieces;
}

bool jam(Chooser *c, Target loop) {
    Model *model = c->model;
    Schedule schedule = c->choice.schedule;
    if (!is_plain_loop(c, loop) || level_of(c, loop).band->is_tiled || is_tiled_by_user(c, loop) ||
        height_of(schedule, loop.span, loop.depth) != 2)
        return false;
    Motives motives = {0};
    Change change = {CHANGE_JAMMED, .needs = {0}};
    for (Target inner = {{0, loop.span.begin}, loop.depth + 1}; inner.span.end < loop.span.end;) {
        inner.span = span_from(schedule, inner.span.end, inner.depth);
        const Piece *first = &schedule.items[inner.span.begin];
        if (first->depth == inner.depth)
            continue;
        /* What a block or a split leaves of a loop is too short, or too ragged. */
        if (!is_plain_loop(c, inner) || first->is_partial)
            return false;
        weigh_inner_loop(c, inner, &motives);
        need_trips(model, &change.needs, first->levels[inner.depth].loop, facts_of(first),
                   8 * LEAST_TRIPS);
        need_trips(model, &change.needs, first->levels[loop.depth].loop, facts_of(first),
                   2 * LEAST_TRIPS);
    }
    unsigned rows = motives.has_floats ? MOST_ROWS
                    : motives.waits    ? ROWS_OF_INTEGERS
                                       : ROWS_FOR_REUSE;
    while (rows * motives.work > MAX_WORK)
        rows--;
    bool pays = rows >= 2 && !motives.is_irregular && (motives.waits || motives.reuses);
    if (!(pays || is_forced(c)) || !is_carried(&c->graph, schedule, loop.span, loop.depth))
        return false;
    change.count = rows = size_or_forced(c, rows);
    for (int64_t skew = 0; skew <= (motives.waits || is_forced(c) ? MAX_SKEW : 0); skew++) {
        if (!propose(c, loop, jammed(c, loop, rows, skew), change))
            continue;
        if (skew > 0)
            note_change(c, (Change){CHANGE_SKEWED, level_of(c, loop).band->source, .count = skew});
        return true;
    }
    return false;
}
