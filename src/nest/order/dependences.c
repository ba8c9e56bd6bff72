#include "nest/order/dependences.h"

#include <isl/ilp.h>
#include <isl/val.h>

Graph new_graph(Model *model, const Array *only) {
    unsigned pairs = model->statements.count * model->statements.count;
    return (Graph){model, only, NEW_ARRAY(model->arena, isl_set *, pairs),
                   NEW_ARRAY(model->arena, bool, pairs)};
}

static bool may_conflict(const Graph *graph, const Site *a, const Site *b) {
    return a->array == b->array && (a->writes || b->writes) &&
           (!graph->only || a->array == graph->only);
}

static bool find_pairs(Graph *graph, const Statement *from, const Statement *to, isl_set **found) {
    Model *model = graph->model;
    PairFrames frames = frames_of_pair(loop_at(from->at), loop_at(to->at));
    bool has_any = false;
    vec_each (a, from->sites) {
        vec_each (b, to->sites) {
            if (!may_conflict(graph, a, b))
                continue;
            isl_set *pairs = where_sites_meet(model, frames, a, b);
            if (isl_set_is_empty(pairs) == isl_bool_true) {
                isl_set_free(pairs);
                continue;
            }
            *found = has_any ? isl_set_union(*found, pairs) : pairs;
            has_any = true;
        }
    }
    if (!has_any)
        return false;
    /* Statements with one order run as they are numbered. */
    Point a = {from->at.place, from->number}, b = {to->at.place, to->number};
    *found =
        keep_set(model, isl_set_coalesce(where_earlier(isl_set_coalesce(*found), frames, a, b)));
    return isl_set_is_empty(*found) != isl_bool_true;
}

isl_aff *distance_between(Model *model, PairFrames frames, Level from, Level to) {
    return isl_aff_sub(coordinate_in(model, frames.second, to),
                       coordinate_in(model, frames.first, from));
}

static isl_set *where_open(Model *model, isl_set *pairs, const Piece *from, const Piece *to,
                           unsigned depth) {
    PairFrames frames = frames_of_pieces(from, to);
    pairs = isl_set_intersect(
        pairs, isl_set_flat_product(isl_set_copy(from->instances), isl_set_copy(to->instances)));
    for (unsigned i = 0; i < depth; i++)
        pairs = where_zero(pairs, distance_between(model, frames, from->levels[i], to->levels[i]));
    return pairs;
}

bool find_open_pairs(Graph *graph, const Piece *from, const Piece *to, unsigned depth,
                     isl_set **pairs) {
    Model *model = graph->model;
    unsigned index = from->statement->number * model->statements.count + to->statement->number;
    if (!graph->is_known[index]) {
        isl_set *found = NULL;
        bool has_any = find_pairs(graph, from->statement, to->statement, &found);
        graph->between[index] = has_any ? found : NULL;
        graph->is_known[index] = true;
    }
    if (!graph->between[index] && !is_over_budget(model))
        return false;
    *pairs = where_open(model, isl_set_copy(graph->between[index]), from, to, depth);
    return true;
}

bool has_open_pairs(Graph *graph, const Piece *from, const Piece *to, unsigned depth) {
    isl_set *pairs;
    return find_open_pairs(graph, from, to, depth, &pairs) && !is_surely_empty(pairs);
}

isl_set *open_meetings(Model *model, const Piece *first, const Site *a, const Piece *second,
                       const Site *b, unsigned depth) {
    isl_set *pairs = where_sites_meet(model, frames_of_pieces(first, second), a, b);
    return where_open(model, pairs, first, second, depth);
}

int64_t least_distance(Graph *graph, const Piece *from, const Piece *to, unsigned depth,
                       Level from_level, Level to_level) {
    isl_set *pairs;
    if (!find_open_pairs(graph, from, to, depth, &pairs))
        return INT64_MAX;
    isl_aff *distance =
        distance_between(graph->model, frames_of_pieces(from, to), from_level, to_level);
    isl_val *least = isl_set_min_val(pairs, distance);
    int64_t result = INT64_MIN;
    if (isl_val_is_nan(least) == isl_bool_true)
        result = INT64_MAX;
    else if (isl_val_is_int(least) == isl_bool_true && isl_val_cmp_si(least, INT32_MIN) > 0)
        result = isl_val_cmp_si(least, INT32_MAX) > 0 ? INT32_MAX : isl_val_get_num_si(least);
    isl_val_free(least);
    isl_aff_free(distance);
    isl_set_free(pairs);
    return result;
}

bool is_carried_between(Graph *graph, const Piece *from, const Piece *to, unsigned depth) {
    isl_set *pairs;
    if (!find_open_pairs(graph, from, to, depth, &pairs))
        return false;
    isl_aff *distance = distance_between(graph->model, frames_of_pieces(from, to),
                                         from->levels[depth], to->levels[depth]);
    return !is_surely_empty(where_negative(pairs, isl_aff_neg(distance)));
}

bool is_carried(Graph *graph, Schedule schedule, Span span, unsigned depth) {
    each_piece (from, schedule, span)
        each_piece (to, schedule, span)
            if (is_carried_between(graph, from, to, depth))
                return true;
    return false;
}

static bool share_temporary(const Piece *a, const Piece *b) {
    vec_each (first, a->statement->sites)
        vec_each (second, b->statement->sites)
            if (first->array == second->array && is_temporary(first->array))
                return true;
    return false;
}

static bool *find_paths(Graph *graph, const Piece *pieces, unsigned count, unsigned depth,
                        bool ties_temporaries) {
    bool *leads = NEW_ARRAY(graph->model->arena, bool, count *count);
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j < count; j++)
            leads[i * count + j] = i == j ||
                                   (ties_temporaries && share_temporary(&pieces[i], &pieces[j])) ||
                                   has_open_pairs(graph, &pieces[i], &pieces[j], depth);
    for (unsigned via = 0; via < count; via++)
        for (unsigned i = 0; i < count; i++)
            for (unsigned j = 0; leads[i * count + via] && j < count; j++)
                leads[i * count + j] |= leads[via * count + j];
    return leads;
}

unsigned *find_components(Graph *graph, Schedule schedule, Span span, unsigned depth,
                          bool ties_temporaries) {
    unsigned count = span.end - span.begin, numbered = 0;
    const bool *leads =
        find_paths(graph, schedule.items + span.begin, count, depth, ties_temporaries);
    unsigned *components = NEW_ARRAY(graph->model->arena, unsigned, count);
    bool *is_done = NEW_ARRAY(graph->model->arena, bool, count);
    for (unsigned i = 0; i < count;) {
        bool is_ready = !is_done[i];
        for (unsigned j = 0; j < count; j++)
            is_ready &= is_done[j] || !leads[j * count + i] || leads[i * count + j];
        if (!is_ready) {
            i++;
            continue;
        }
        for (unsigned j = 0; j < count; j++) {
            if (leads[j * count + i] && leads[i * count + j]) {
                components[j] = numbered;
                is_done[j] = true;
            }
        }
        numbered++;
        i = 0;
    }
    return components;
}
