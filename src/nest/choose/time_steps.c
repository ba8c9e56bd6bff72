/* Time skewing: several steps of a stencil advance together, each a few rows behind the last.
 *
 *     for (t...) {                          for (T... T += 8)
 *         for (i...) b[i] = f(a);     =>        for (front...)
 *         for (i...) a[i] = f(b);                   for (t = T... T + 7)
 *     }                                                 b[front - 2t] = f(a), a[front - 2t - 1] =
 * f(b);
 *
 * So the arrays come from memory once for all of them. With one dimension, the front is a strip. */
#include "nest/choose/chooser.h"

enum { MAX_SLOPE = 16 };

static bool only_repeats(const Chooser *c, Target loop) {
    const Piece *first = &c->choice.schedule.items[loop.span.begin];
    if (loop.depth > 0 && !first->levels[loop.depth - 1].loop)
        return false;
    each_piece (piece, c->choice.schedule, loop.span) {
        if (piece->depth <= loop.depth + 1 || piece->is_partial)
            return false;
        for (unsigned depth = loop.depth + 1; depth < piece->depth; depth++)
            if (piece->levels[depth].kind != LEVEL_WHOLE || !piece->levels[depth].loop)
                return false;
        const SourceLoop *time = piece->levels[loop.depth].loop,
                         *space = piece->levels[loop.depth + 1].loop;
        vec_each (site, piece->statement->sites)
            if (moves_with(site, space) ? !is_temporary(site->array) && moves_with(site, time)
                                        : site->writes)
                return false;
    }
    return true;
}

/* Scalar code, or a recurrence along the rows, takes longer than memory does. */
static bool waits_for_memory(Chooser *c, Piece *piece) {
    const Statement *statement = piece->statement;
    return !statement->target->type ||
           (is_vector_friendly(c->model, statement, piece->levels[piece->depth - 1].loop) &&
            !feeds_itself(c, (Schedule){piece, 1, 1}, (Span){0, 1}, piece->depth - 1));
}

static Level front_of(Model *model, const Piece *piece, unsigned depth, int64_t slope) {
    return (Level){.value = plus(model, piece->levels[depth + 1].value,
                                 scaled(model, piece->levels[depth].value, slope))};
}

/* Bellman and Ford's search for shifts that leave no distance negative. */
static int64_t *find_shifts(Chooser *c, Schedule pieces, unsigned depth, int64_t slope) {
    Model *model = c->model;
    unsigned count = pieces.count;
    int64_t *least = NEW_ARRAY(model->arena, int64_t, count *count);
    for (unsigned i = 0; i < count * count; i++) {
        const Piece *from = &pieces.items[i / count], *to = &pieces.items[i % count];
        least[i] = least_distance(&c->graph, from, to, depth, front_of(model, from, depth, slope),
                                  front_of(model, to, depth, slope));
        if (least[i] == INT64_MIN)
            return NULL;
        /* The statements of one loop stay in step. */
        if (least[i] > 0 && shared_levels(pieces, i / count, i % count) > depth + 1)
            least[i] = 0;
    }
    int64_t *shifts = NEW_ARRAY(model->arena, int64_t, count);
    for (unsigned round = 0; round <= count; round++) {
        bool has_moved = false;
        for (unsigned i = 0; i < count * count; i++) {
            if (least[i] != INT64_MAX && shifts[i % count] < shifts[i / count] - least[i]) {
                shifts[i % count] = shifts[i / count] - least[i];
                has_moved = true;
            }
        }
        if (!has_moved)
            return shifts;
    }
    return NULL;
}

bool advance_time_steps(Chooser *c, Target loop) {
    /* By the dimensions of the arrays: the rows or planes in flight should fit a cache. */
    static const unsigned steps_at_once[] = {16, 8, 4}, strip = 1024;
    Model *model = c->model;
    if (!is_plain_loop(c, loop) || !only_repeats(c, loop) || is_tiled_by_user(c, loop))
        return false;
    Schedule pieces = copy_of_span(model, c->choice.schedule, loop.span);
    unsigned dimensions = height_of(pieces, whole_of(pieces), loop.depth) - 1;
    if (dimensions > COUNT_OF(steps_at_once))
        return false;
    each_piece (piece, pieces, whole_of(pieces))
        if (!is_forced(c) && !waits_for_memory(c, piece))
            return false;
    Change change = {CHANGE_TIME_STEPS, .count = size_or_forced(c, steps_at_once[dimensions - 1])};
    const Piece *deepest = deepest_piece(c, loop);
    need_trips(model, &change.needs, deepest->levels[loop.depth].loop, facts_of(deepest), 2);
    need_trips(model, &change.needs, deepest->levels[deepest->depth - 1].loop, facts_of(deepest),
               2 * LEAST_TRIPS);
    need_footprint(c, &change.needs, loop, 2 * c->tuning->second_cache);

    int64_t slope = 0, *shifts = NULL;
    while (slope <= MAX_SLOPE && !(shifts = find_shifts(c, pieces, loop.depth, slope)))
        slope += slope < 4 ? 1 : slope;
    if (!shifts)
        return false;
    Band *steps = new_band(model, level_of(c, loop).band->source);
    Band *front = new_band(model, pieces.items[0].levels[loop.depth + 1].band->source);
    each_piece (piece, pieces, whole_of(pieces)) {
        Polynomial position = shifted(model, front_of(model, piece, loop.depth, slope).value,
                                      shifts[piece - pieces.items]);
        Level time = {steps, NULL, piece->levels[loop.depth].value, LEVEL_TILE, change.count};
        insert_level(piece, loop.depth,
                     (Level){front, NULL, position, dimensions == 1 ? LEVEL_TILE : LEVEL_WHOLE,
                             size_or_forced(c, strip)});
        insert_level(piece, loop.depth, time);
    }
    return propose(c, loop, pieces, change);
}
