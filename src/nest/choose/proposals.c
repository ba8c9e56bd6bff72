/* How a transformation changes the schedule, and distribution, which makes way for the others. */
#include "nest/choose/chooser.h"

bool is_plain_loop(const Chooser *c, Target loop) {
    each_piece (piece, c->choice.schedule, loop.span) {
        Level level = piece->levels[loop.depth];
        if (piece->kernel || level.kind != LEVEL_WHOLE || !level.loop ||
            piece->depth + 2 > MAX_LEVELS)
            return false;
    }
    return true;
}

const Piece *deepest_piece(const Chooser *c, Target loop) {
    const Piece *deepest = NULL;
    each_piece (piece, c->choice.schedule, loop.span)
        if (!deepest || loops_down_to(loop_of(piece)) > loops_down_to(loop_of(deepest)))
            deepest = piece;
    return deepest;
}

void note_change(Chooser *c, Change change) {
    vec_push(c->model->arena, &c->choice.changes, change);
}

bool propose(Chooser *c, Target loop, Schedule pieces, Change change) {
    if (is_forced(c))
        change.needs = (Facts){0};
    vec_each (need, change.needs)
        if (!can_hold(c->model, need))
            return false;
    Schedule schedule = with_span_replaced(c->model, c->choice.schedule, loop.span, pieces);
    Span span = {loop.span.begin, loop.span.begin + pieces.count};
    if (!keeps_dependences(&c->graph, schedule, span, loop.depth))
        return false;
    change.statement = change.statement ?: deepest_piece(c, loop)->statement;
    change.loop = change.loop ?: level_of(c, loop).band->source;
    note_change(c, change);
    c->choice.schedule = schedule;
    return true;
}

static Schedule pieces_of_group(Chooser *c, Target loop, const unsigned *groups, unsigned group) {
    Schedule pieces = {0};
    for (unsigned i = loop.span.begin; i < loop.span.end; i++)
        if (groups[i - loop.span.begin] == group)
            vec_push(c->model->arena, &pieces, c->choice.schedule.items[i]);
    return pieces;
}

Schedule distributed(Chooser *c, Target loop, const unsigned *groups) {
    Schedule all = {0};
    for (unsigned group = 0; all.count < loop.span.end - loop.span.begin; group++) {
        Schedule pieces = pieces_of_group(c, loop, groups, group);
        renew_bands(c->model, pieces, whole_of(pieces), loop.depth);
        all = with_span_replaced(c->model, all, (Span){all.count, all.count}, pieces);
    }
    return all;
}

/* Turns components into groups, and returns each group's wish. */
static int *merge_components(Chooser *c, Target loop, unsigned *components, Wish *wish,
                             unsigned *group_count) {
    unsigned count = loop.span.end - loop.span.begin;
    int *wishes = NEW_ARRAY(c->model->arena, int, count);
    unsigned *groups = NEW_ARRAY(c->model->arena, unsigned, count);
    for (unsigned component = 0;; component++) {
        Schedule pieces = pieces_of_group(c, loop, components, component);
        if (pieces.count == 0)
            break;
        int own = wish(c, pieces, loop.depth);
        if (*group_count == 0 || own == WISH_TO_BE_ALONE || own != wishes[*group_count - 1])
            wishes[(*group_count)++] = own;
        groups[component] = *group_count - 1;
    }
    for (unsigned i = 0; i < count; i++)
        components[i] = groups[components[i]];
    return wishes;
}

bool distribute_for(Chooser *c, Target loop, Wish *wish, Transformation *transformation) {
    Choice before = c->choice;
    unsigned *groups = find_components(&c->graph, before.schedule, loop.span, loop.depth, false);
    unsigned count = 0;
    const int *wishes = merge_components(c, loop, groups, wish, &count);
    if (count > 1 && !propose(c, loop, distributed(c, loop, groups),
                              (Change){CHANGE_DISTRIBUTED, .count = count}))
        return false;

    bool has_gained = false;
    for (unsigned group = 0, begin = loop.span.begin; group < count; group++) {
        Target part = {span_from(c->choice.schedule, begin, loop.depth), loop.depth};
        unsigned pieces_after = c->choice.schedule.count - part.span.end;
        has_gained |= wishes[group] && transformation(c, part);
        begin = c->choice.schedule.count - pieces_after;
    }
    if (!has_gained)
        c->choice = before;
    return has_gained;
}
