/* Fusion of a loop with the next, which runs as far behind as its dependences ask.
 *
 *     for (i...) b[i] = a[i] + a[i + 1];            for (i...) {
 *     for (i...) c[i] = b[i] + b[i + 1];      =>        b[i] = a[i] + a[i + 1];
 *                                                       c[i - 1] = b[i - 1] + b[i];
 *                                                   }
 *
 * Outer loops are fused so that rows are used again while they are in the cache. Innermost ones are
 * fused only if they stay as easy to vectorize. */
#include "nest/choose/chooser.h"

#include "formats/loop_properties.h"

enum { MAX_SHIFT = 16, MAX_STREAMS = 12, MAX_WORK = 160 };

static bool streams_through(const Piece *piece, const Site *site, unsigned depth) {
    return piece->depth > depth && moves_with(site, piece->levels[depth].loop) &&
           moves_with(site, piece->levels[piece->depth - 1].loop ?: piece->levels[depth].loop);
}

/* Whether both loops go through one array at one pace. */
static bool share_stream(Chooser *c, Target first, Target second) {
    Model *model = c->model;
    unsigned depth = first.depth;
    each_piece (a, c->choice.schedule, first.span)
        each_piece (b, c->choice.schedule, second.span)
            vec_each (early, a->statement->sites)
                vec_each (late, b->statement->sites)
                    if (early->array == late->array && !is_temporary(early->array) &&
                        streams_through(a, early, depth) && streams_through(b, late, depth) &&
                        are_equal(model, stride_in(model, early->address, a->levels[depth].loop),
                                  stride_in(model, late->address, b->levels[depth].loop)))
                        return true;
    return false;
}

static bool suits_one_vector_loop(Chooser *c, Target both) {
    unsigned work = 0, streams = 0;
    Map seen = {0};
    LLVMTypeRef type = c->choice.schedule.items[both.span.begin].statement->target->type;
    each_piece (piece, c->choice.schedule, both.span) {
        const Statement *statement = piece->statement;
        if (!type || !is_vector_friendly(c->model, statement, piece->levels[both.depth].loop) ||
            (!is_temporary(statement->target->array) &&
             bytes_of_type(c->model, statement->target->type) != bytes_of_type(c->model, type)))
            return false;
        work += work_of_statement(statement);
        vec_each (site, statement->sites) {
            streams += !is_temporary(site->array) && !map_get(&seen, site->array);
            map_put(c->model->arena, &seen, site->array, site);
        }
    }
    return work <= MAX_WORK && streams <= MAX_STREAMS;
}

static bool find_shift(Chooser *c, Target first, Target second, int64_t *shift) {
    int64_t least = INT64_MAX;
    each_piece (from, c->choice.schedule, first.span) {
        each_piece (to, c->choice.schedule, second.span) {
            int64_t distance = least_distance(&c->graph, from, to, first.depth,
                                              from->levels[first.depth], to->levels[first.depth]);
            least = distance < least ? distance : least;
        }
    }
    *shift = least > MAX_SHIFT || least < -MAX_SHIFT ? 0 : -least;
    return least >= -MAX_SHIFT;
}

/* Otherwise they may well go through different parts of the array. */
static bool start_together(Chooser *c, Target first, Target second) {
    int64_t gap;
    return poly_is_constant(
        minus(c->model, level_of(c, first).loop->first, level_of(c, second).loop->first), &gap);
}

static bool must_stay_apart(const Chooser *c, Target loop) {
    each_piece (piece, c->choice.schedule, loop.span)
        for (unsigned depth = loop.depth; depth < piece->depth; depth++)
            if (piece->is_partial || piece->levels[depth].kind != LEVEL_WHOLE ||
                (depth == loop.depth &&
                 loop_id_property(piece->levels[depth].loop->id, LOOP_NO_FUSION)))
                return true;
    return false;
}

bool fuse(Chooser *c, Target first) {
    Model *model = c->model;
    Schedule schedule = c->choice.schedule;
    unsigned depth = first.depth, next = first.span.end;
    if (next == schedule.count || shared_levels(schedule, next - 1, next) != depth ||
        schedule.items[next].depth <= depth)
        return false;
    Target second = {span_from(schedule, next, depth), depth};
    Target both = {{first.span.begin, second.span.end}, depth};
    unsigned height = height_of(schedule, first.span, depth);
    int64_t shift;
    if (!is_plain_loop(c, both) || must_stay_apart(c, both) ||
        height != height_of(schedule, second.span, depth) || !share_stream(c, first, second) ||
        (!is_forced(c) && !start_together(c, first, second)) ||
        (height == 1 && !is_forced(c) && !suits_one_vector_loop(c, both)) ||
        !find_shift(c, first, second, &shift))
        return false;

    Schedule pieces = copy_of_span(model, schedule, both.span);
    Band *band = new_band(model, level_of(c, first).band->source);
    each_piece (piece, pieces, whole_of(pieces)) {
        Level *level = &piece->levels[depth];
        bool is_second = piece >= pieces.items + (next - first.span.begin);
        level->value = shifted(model, level->value, is_second ? shift : 0);
        level->band = band;
    }
    if (height == 1 && !is_forced(c) && is_carried(&c->graph, pieces, whole_of(pieces), depth))
        return false;
    Change change = {CHANGE_FUSED, .other = level_of(c, second).band->source, .count = shift};
    each_piece (piece, pieces, whole_of(pieces))
        need_trips(model, &change.needs, piece->levels[depth].loop, facts_of(piece),
                   height == 1 ? 16 * LEAST_TRIPS : LEAST_TRIPS);
    if (height > 1)
        need_footprint(c, &change.needs, both, 2 * c->tuning->second_cache);
    return propose(c, both, pieces, change);
}
