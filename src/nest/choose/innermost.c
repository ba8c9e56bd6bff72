/* Freeing an innermost loop of the dependences that keep it scalar (Allen and Kennedy, 2001). */
#include "nest/choose/chooser.h"

#include "formats/loop_properties.h"

enum { STRIP = 512, LEAST_WORK_BESIDE_RECURRENCE = 24 };

static bool is_blocked_innermost(Chooser *c, Target loop) {
    each_piece (piece, c->choice.schedule, loop.span)
        if (piece->is_partial)
            return false;
    return height_of(c->choice.schedule, loop.span, loop.depth) == 1 && is_plain_loop(c, loop) &&
           is_carried(&c->graph, c->choice.schedule, loop.span, loop.depth);
}

static Change change_for(Chooser *c, Target loop, ChangeKind kind, int64_t trips) {
    Change change = {kind, .needs = {0}};
    const Piece *piece = deepest_piece(c, loop);
    need_trips(c->model, &change.needs, piece->levels[loop.depth].loop, facts_of(piece), trips);
    return change;
}

/* Index-set splitting. One iteration writes the element that all of them read.
 *
 *     for (j...) d[i][j] = f(d[i][k], ...);     =>     j < k, then j = k, then j > k
 */

static bool split_at(Chooser *c, Target loop, Polynomial past) {
    Model *model = c->model;
    Polynomial before = scaled(model, past, -1), ranges[3][2] = {{shifted(model, before, -1)},
                                                                 {before, past},
                                                                 {shifted(model, past, -1)}};
    Schedule all = {0};
    for (unsigned i = 0; i < COUNT_OF(ranges); i++) {
        Schedule part = copy_of_span(model, c->choice.schedule, loop.span);
        renew_bands(model, part, whole_of(part), loop.depth);
        each_piece (piece, part, whole_of(part)) {
            isl_set *range = set_of_facts(model, frame_of(piece), (Facts){ranges[i], 2, 2});
            piece->instances =
                keep_set(model, isl_set_intersect(range, isl_set_copy(piece->instances)));
            piece->is_partial = piece->levels[loop.depth].band->is_changed = true;
        }
        if (is_carried(&c->graph, part, whole_of(part), loop.depth))
            return false;
        all = with_span_replaced(model, all, (Span){all.count, all.count}, part);
    }
    return propose(c, loop, all, change_for(c, loop, CHANGE_SPLIT, 4 * LEAST_TRIPS));
}

static bool split_for(Chooser *c, Target loop, const Site *write, const Site *read) {
    const SourceLoop *own = level_of(c, loop).loop;
    if (read->array != write->array || is_temporary(read->array) || moves_with(read, own))
        return false;
    vec_each (subscript, write->subscripts) {
        Polynomial slope = stride_in(c->model, subscript, own);
        Polynomial gap = minus(c->model, subscript, read->subscripts.items[subscript_index]);
        if (is_number(slope, 1) || is_number(slope, -1))
            return split_at(c, loop, times(c->model, gap, slope));
    }
    return false;
}

bool split_range(Chooser *c, Target loop) {
    Schedule schedule = c->choice.schedule;
    if (!is_blocked_innermost(c, loop))
        return false;
    each_piece (piece, schedule, loop.span) {
        Statement unconditional = *piece->statement;
        unconditional.condition = NULL;
        if (loop_of(piece) != loop_of(&schedule.items[loop.span.begin]) ||
            (!is_forced(c) &&
             !is_vector_friendly(c->model, &unconditional, level_of(c, loop).loop)))
            return false;
    }
    each_piece (writer, schedule, loop.span)
        each_piece (reader, schedule, loop.span)
            vec_each (read, reader->statement->sites)
                if (split_for(c, loop, writer->statement->target, read))
                    return true;
    return false;
}

/* Distribution and reordering of statements, a strip at a time so that the data stays in the cache.
 *
 *     for (i...) {                          for (i...) b[i + 1] = c[i] * 2;
 *         a[i] = b[i] + 1;            =>    for (i...) a[i] = b[i] + 1;
 *         b[i + 1] = c[i] * 2;
 *     }
 */

static bool has_backward_dependence(Chooser *c, Schedule pieces, Span span, unsigned depth) {
    each_piece (from, pieces, span)
        for (const Piece *to = pieces.items + span.begin; to < from; to++)
            if (is_carried_between(&c->graph, from, to, depth))
                return true;
    return false;
}

static bool may_share_vector_loop(Chooser *c, Schedule pieces, unsigned depth) {
    each_piece (piece, pieces, whole_of(pieces))
        if (!is_vector_friendly(c->model, piece->statement, piece->levels[depth].loop) ||
            isl_set_plain_is_equal(piece->instances, pieces.items[0].instances) != isl_bool_true)
            return false;
    return !is_carried(&c->graph, pieces, whole_of(pieces), depth);
}

/* Neighbouring components that need no loop of their own hand their values on in registers. */
static void join_free_components(Chooser *c, Target loop, unsigned *groups) {
    unsigned count = loop.span.end - loop.span.begin;
    for (unsigned last = 0;;) {
        Schedule both = {0};
        bool has_next = false;
        for (unsigned i = 0; i < count; i++) {
            has_next |= groups[i] == last + 1;
            if (groups[i] == last || groups[i] == last + 1)
                vec_push(c->model->arena, &both, c->choice.schedule.items[loop.span.begin + i]);
        }
        if (!has_next)
            return;
        if (!may_share_vector_loop(c, both, loop.depth))
            last++;
        else
            for (unsigned i = 0; i < count; i++)
                groups[i] -= groups[i] > last;
    }
}

/* The trips from which it pays, or 0. A recurrence leaves the processor idle enough to do a little
 * other work for nothing, and the more there is beside it, the sooner that outweighs the guard. */
static int64_t trips_to_distribute(Chooser *c, Target loop, Schedule pieces) {
    unsigned freed = 0;
    bool has_recurrence = false;
    for (Span part = {0, 0}; part.end < pieces.count;) {
        part = span_from(pieces, part.end, loop.depth);
        bool is_free = !feeds_itself(c, pieces, part, loop.depth) &&
                       !has_backward_dependence(c, pieces, part, loop.depth);
        unsigned work = 0;
        each_piece (piece, pieces, part) {
            is_free &=
                is_vector_friendly(c->model, piece->statement, piece->levels[loop.depth].loop);
            work += work_of_statement(piece->statement);
        }
        freed += is_free ? work : 0;
        has_recurrence |= !is_free;
        if (!is_free && !moves_with(pieces.items[part.begin].statement->target,
                                    pieces.items[part.begin].levels[loop.depth].loop))
            return 0;
    }
    if (has_recurrence ? freed < LEAST_WORK_BESIDE_RECURRENCE
                       : !has_backward_dependence(c, c->choice.schedule, loop.span, loop.depth))
        return 0;
    return freed < LEAST_WORK_BESIDE_RECURRENCE ? 8 * LEAST_TRIPS : 2 * LEAST_TRIPS;
}

bool free_from_recurrence(Chooser *c, Target loop) {
    unsigned count = loop.span.end - loop.span.begin, parts = 0;
    bool is_asked = loop_id_property(level_of(c, loop).band->source->id, LOOP_DISTRIBUTE);
    if (count < 2 || level_of(c, loop).band->is_changed ||
        !(is_asked ? is_plain_loop(c, loop) : is_blocked_innermost(c, loop)))
        return false;
    unsigned *components =
        find_components(&c->graph, c->choice.schedule, loop.span, loop.depth, !is_asked);
    if (!is_asked)
        join_free_components(c, loop, components);
    bool is_reordered = false;
    for (unsigned i = 0; i < count; i++) {
        is_reordered |= components[i] + 1 < parts;
        parts = components[i] >= parts ? components[i] + 1 : parts;
    }
    Schedule pieces = distributed(c, loop, components);
    if (parts < 2)
        return false;
    int64_t trips = is_forced(c) || is_asked ? 1 : trips_to_distribute(c, loop, pieces);
    if (trips == 0)
        return false;
    Band *strips = new_band(c->model, level_of(c, loop).band->source);
    each_piece (piece, pieces, whole_of(pieces)) {
        piece->levels[loop.depth].band->is_changed = true;
        if (!is_asked)
            insert_level(piece, loop.depth,
                         (Level){strips, NULL, piece->levels[loop.depth].value, LEVEL_TILE,
                                 size_or_forced(c, STRIP)});
    }
    Change change = change_for(c, loop, CHANGE_DISTRIBUTED, trips);
    change.count = parts;
    if (!propose(c, loop, pieces, change))
        return false;
    if (is_reordered)
        note_change(c, (Change){CHANGE_REORDERED, .loop = strips->source});
    return true;
}
