#include "nest/order/check.h"

/* A kernel keeps only the order in which each cell is updated, and reads its operands early. */
static bool kernel_keeps(Model *model, const Piece *piece, isl_set *pairs) {
    const Kernel *kernel = piece->kernel;
    PairFrames frames = frames_of_pieces(piece, piece);
    isl_set *chains = isl_set_copy(pairs);
    for (SourceLoop *loop = loop_of(piece); loop; loop = loop->parent) {
        Level level = {.value = loop->counter};
        if (loop != kernel->sum)
            chains = where_zero(chains, distance_between(model, frames, level, level));
    }
    if (!is_surely_empty(isl_set_subtract(pairs, chains)))
        return false;
    const Statement *statement = piece->statement;
    vec_each (site, statement->sites)
        if (site->array == statement->target->array && !is_target_cell(model, statement, site) &&
            !is_surely_empty(
                open_meetings(model, piece, statement->target, piece, site, piece->depth)))
            return false;
    return true;
}

/* No pair may go backward in a loop that it has not gone forward outside of. One that is level in
 * all the loops that its pieces share must go down the table. */
static bool keeps_pairs(Graph *graph, Schedule schedule, unsigned first, unsigned second,
                        unsigned depth) {
    Model *model = graph->model;
    const Piece *from = &schedule.items[first], *to = &schedule.items[second];
    unsigned shared = shared_levels(schedule, first, second);
    depth = depth < shared ? depth : shared;
    isl_set *pairs;
    if (!find_open_pairs(graph, from, to, depth, &pairs))
        return true;
    for (; depth < shared; depth++) {
        isl_aff *distance = distance_between(model, frames_of_pieces(from, to), from->levels[depth],
                                             to->levels[depth]);
        bool is_kept = is_surely_empty(where_negative(isl_set_copy(pairs), isl_aff_copy(distance)));
        pairs = where_zero(pairs, distance);
        if (!is_kept) {
            isl_set_free(pairs);
            return false;
        }
    }
    if (first == second && from->kernel)
        return kernel_keeps(model, from, pairs);
    if (first >= second)
        return is_surely_empty(pairs);
    isl_set_free(pairs);
    return true;
}

bool keeps_dependences(Graph *graph, Schedule schedule, Span span, unsigned depth) {
    for (unsigned first = span.begin; first < span.end; first++)
        for (unsigned second = span.begin; second < span.end; second++)
            if (!keeps_pairs(graph, schedule, first, second, depth))
                return false;
    return true;
}

static bool is_run_once(Model *model, Schedule schedule, const Statement *statement) {
    Frame frame = {loops_down_to(loop_at(statement->at)), 0};
    isl_set *left = set_of_facts(model, frame, statement->at.place->facts);
    bool is_once = true;
    each_piece (piece, schedule, whole_of(schedule)) {
        if (piece->statement != statement)
            continue;
        is_once &= isl_set_is_subset(piece->instances, left) == isl_bool_true;
        left = isl_set_subtract(left, isl_set_copy(piece->instances));
    }
    return is_surely_empty(left) && is_once;
}

bool is_legal(Model *model, Schedule schedule) {
    vec_each (statement, model->statements)
        if (!is_run_once(model, schedule, statement))
            return false;
    Graph graph = new_graph(model, NULL);
    return keeps_dependences(&graph, schedule, whole_of(schedule), 0) && !is_over_budget(model);
}
