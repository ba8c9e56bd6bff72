/* What later passes should know of each innermost loop, and could not find out: that its iterations
 * are independent, and which elements can stay in registers (scalar replacement). */
#include "nest/choose/chooser.h"

static bool is_carried_in_memory(Chooser *c, Target loop) {
    vec_each (array, c->model->arrays) {
        if (!array->is_written || is_register(array))
            continue;
        Graph graph = new_graph(c->model, array);
        if (is_carried(&graph, c->choice.schedule, loop.span, loop.depth))
            return true;
    }
    return false;
}

/* Told that a loop is parallel, LLVM moves strided accesses past each other within an iteration. */
static bool has_only_plain_strides(Chooser *c, Target loop) {
    each_piece (piece, c->choice.schedule, loop.span) {
        const SourceLoop *own = piece->levels[loop.depth].loop;
        vec_each (site, piece->statement->sites) {
            Polynomial stride = stride_in(c->model, site->address, own);
            int64_t bytes;
            if (!site->type || (poly_is_constant(stride, &bytes) && bytes != 0 &&
                                !is_number(site->bytes, bytes < 0 ? -bytes : bytes)))
                return false;
        }
    }
    return true;
}

static bool are_in_step(Model *model, const Piece *a, const Piece *b) {
    for (unsigned depth = 0; depth < a->depth; depth++)
        if (a->depth != b->depth || a->levels[depth].loop != b->levels[depth].loop ||
            !are_equal(model, a->levels[depth].value, b->levels[depth].value))
            return false;
    return true;
}

static bool is_same_cell(Model *model, const Piece *first, const Site *a, const Piece *second,
                         const Site *b) {
    return a->array == b->array && a->type == b->type && are_equal(model, a->address, b->address) &&
           are_in_step(model, first, second);
}

static bool gather_cell(Chooser *c, Target loop, const Piece *owner, const Site *first,
                        KeptCell *cell) {
    Model *model = c->model;
    each_piece (piece, c->choice.schedule, loop.span) {
        vec_each (site, piece->statement->sites) {
            if (!is_same_cell(model, owner, first, piece, site))
                continue;
            if (site->is_conditional || piece->statement->condition ||
                (cell->sites.count == 0 && site != first))
                return false;
            vec_push(model->arena, &cell->sites, site);
            cell->is_written |= site->writes;
        }
    }
    each_piece (piece, c->choice.schedule, loop.span)
        vec_each (site, piece->statement->sites)
            if (site->array == first->array && (site->writes || cell->is_written) &&
                !is_same_cell(model, owner, first, piece, site) &&
                !is_surely_empty(open_meetings(model, owner, first, piece, site, loop.depth)))
                return false;
    return true;
}

static void find_kept_cells(Chooser *c, Target loop) {
    each_piece (piece, c->choice.schedule, loop.span) {
        vec_each (site, piece->statement->sites) {
            KeptCell cell = {.is_per_copy = piece->depth > loop.depth + 1 &&
                                            moves_with(site, piece->levels[loop.depth + 1].loop)};
            if (site->array->is_written && !is_register(site->array) && site->type &&
                (is_number(site->width, 1) || !cell.is_per_copy) &&
                !moves_with(site, piece->levels[loop.depth].loop) &&
                gather_cell(c, loop, piece, site, &cell))
                vec_push(c->model->arena, &level_of(c, loop).band->kept, cell);
        }
    }
}

static void annotate_innermost(Chooser *c, Target loop) {
    const Piece *first = &c->choice.schedule.items[loop.span.begin];
    Band *band = level_of(c, loop).band;
    each_piece (piece, c->choice.schedule, loop.span)
        if (piece->levels[loop.depth].kind != LEVEL_WHOLE || !piece->levels[loop.depth].loop)
            return;
    band->is_parallel = has_only_plain_strides(c, loop) && !is_carried_in_memory(c, loop);
    find_kept_cells(c, loop);
    if (band->is_changed && (band->is_parallel || first->depth > loop.depth + 1))
        for (unsigned depth = 0; depth < loop.depth; depth++)
            first->levels[depth].band->is_settled = true;
}

/* Loops that are apart may still share a band, so each first gets one of its own. */
void annotate_loops(Chooser *c) {
    Schedule schedule = c->choice.schedule;
    for (unsigned depth = 0; depth < MAX_LEVELS; depth++) {
        for (Span span = {0, 0}; span.end < schedule.count;) {
            span = span_from(schedule, span.end, depth);
            if (schedule.items[span.begin].depth > depth)
                renew_bands(c->model, schedule, span, depth);
        }
    }
    for (unsigned depth = 0; depth < MAX_LEVELS; depth++) {
        for (Span span = {0, 0}; span.end < schedule.count;) {
            span = span_from(schedule, span.end, depth);
            if (is_innermost_band(schedule, span, depth))
                annotate_innermost(c, (Target){span, depth});
        }
    }
}
