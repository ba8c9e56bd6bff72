/* Interchange: the loop that walks along rows moves inward, around each run of statements.
 *
 *     for (j...) {                            for (j...) s[j] = 0;
 *         s[j] = 0;                     =>    for (i...)
 *         for (i...) s[j] += a[i][j];             for (j...) s[j] += a[i][j];
 *     }
 *
 * The nest need not be perfect or rectangular, as isl finds the bounds. */
#include "nest/choose/chooser.h"

static double lines_of(Model *model, const Piece *piece, unsigned depth) {
    double lines = 0;
    vec_each (site, piece->statement->sites)
        lines +=
            is_temporary(site->array) ? 0 : lines_per_trip(model, site, piece->levels[depth].loop);
    return lines;
}

/* Loops that have moved inward stay there. */
static unsigned depth_above_sunk(const Piece *piece, unsigned depth) {
    unsigned end = piece->depth;
    while (end > depth && piece->levels[end - 1].band->is_sunk)
        end--;
    return end;
}

/* The lines saved in each iteration, if the loop at this depth is the best one to go innermost. */
static double gain_of(Model *model, const Piece *piece, unsigned depth) {
    unsigned end = depth_above_sunk(piece, depth);
    if (end <= depth + 1)
        return 0;
    double own = lines_of(model, piece, depth);
    for (unsigned inner = depth + 1; inner < end; inner++)
        if (piece->levels[inner].kind != LEVEL_WHOLE || !piece->levels[inner].loop)
            return 0;
    double gain = lines_of(model, piece, end - 1) - own;
    for (unsigned inner = depth + 1; gain > 0 && inner < end; inner++)
        if (lines_of(model, piece, inner) < own)
            return 0;
    /* A loop that only repeats the work saves no traffic, and would put a recurrence inside. */
    bool moves = false;
    vec_each (site, piece->statement->sites)
        moves |= !is_temporary(site->array) && moves_with(site, piece->levels[depth].loop);
    return moves ? gain : 0;
}

static int wants_to_sink(Chooser *c, Schedule pieces, unsigned depth) {
    const double least_inside = 0.45, least_further_out = 0.03;
    unsigned deepest = depth + height_of(pieces, whole_of(pieces), depth);
    double gain = 0, least = least_inside;
    each_piece (piece, pieces, whole_of(pieces)) {
        if (piece->depth < deepest)
            continue;
        gain += gain_of(c->model, piece, depth);
        least = piece->levels[deepest - 1].band->is_sunk ? least_further_out : least;
    }
    return gain >= (is_forced(c) ? least_further_out : least);
}

/* If an access is along rows now and would go across them, the change pays only once the lines of
 * the others no longer stay in the first cache from one pass to the next. */
static int64_t least_inner_trips(const Chooser *c, const Piece *piece, unsigned depth) {
    const SourceLoop *inner = piece->levels[piece->depth - 1].loop;
    vec_each (site, piece->statement->sites)
        if (!is_temporary(site->array) && lines_per_trip(c->model, site, inner) < 1 &&
            lines_per_trip(c->model, site, piece->levels[depth].loop) >= 1)
            return c->tuning->first_cache / LINE_BYTES / 2;
    return LEAST_TRIPS;
}

static bool sink(Chooser *c, Target loop) {
    Model *model = c->model;
    Change change = {CHANGE_INTERCHANGED, .needs = {0}};
    const Piece *deepest = deepest_piece(c, loop);
    if (!deepest->levels[deepest->depth - 1].band->is_sunk) {
        need_trips(model, &change.needs, deepest->levels[loop.depth].loop, facts_of(deepest),
                   2 * LEAST_TRIPS);
        need_trips(model, &change.needs, deepest->levels[deepest->depth - 1].loop,
                   facts_of(deepest), least_inner_trips(c, deepest, loop.depth));
        need_footprint(c, &change.needs, loop, c->tuning->second_cache);
    }

    Schedule pieces = copy_of_span(model, c->choice.schedule, loop.span);
    Band *band = NULL;
    unsigned previous = 0;
    each_piece (piece, pieces, whole_of(pieces)) {
        unsigned index = loop.span.begin + (unsigned)(piece - pieces.items);
        unsigned end = depth_above_sunk(piece, loop.depth + 1);
        Level level = remove_level(piece, loop.depth);
        if (!band || end != previous || shared_levels(c->choice.schedule, index - 1, index) < end)
            band = new_band(model, level.band->source);
        band->is_sunk = true;
        level.band = band;
        insert_level(piece, end - 1, level);
        previous = end;
    }
    return propose(c, loop, pieces, change);
}

bool interchange(Chooser *c, Target loop) {
    if (!is_plain_loop(c, loop) || level_of(c, loop).band->is_sunk)
        return false;
    bool has_wish = false;
    each_piece (piece, c->choice.schedule, loop.span)
        has_wish |= wants_to_sink(c, (Schedule){piece, 1, 1}, loop.depth);
    return has_wish && distribute_for(c, loop, wants_to_sink, sink);
}
