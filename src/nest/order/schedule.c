#include "nest/order/schedule.h"

#include "nest/model/symbols.h"

#include <isl/val.h>

Band *new_band(Model *model, SourceLoop *source) {
    Band *band = NEW(model->arena, Band);
    *band = (Band){source, .is_changed = true};
    return band;
}

Schedule source_schedule(Model *model) {
    Schedule schedule = {0};
    Map bands = {0};
    vec_each (loop, model->loops) {
        Band *band = new_band(model, loop);
        band->is_changed = false;
        map_put(model->arena, &bands, loop, band);
    }
    vec_each (statement, model->statements) {
        Piece piece = {statement, .depth = loops_down_to(loop_at(statement->at))};
        piece.instances = keep_set(model, set_of_facts(model, frame_of(&piece), facts_of(&piece)));
        for (SourceLoop *loop = loop_of(&piece); loop; loop = loop->parent)
            piece.levels[loop->depth] =
                (Level){map_get(&bands, loop), loop, .value = loop->counter};
        vec_push(model->arena, &schedule, piece);
    }
    return schedule;
}

static void append(Model *model, Schedule *to, Schedule from, Span span) {
    each_piece (piece, from, span)
        vec_push(model->arena, to, *piece);
}

Schedule copy_of_span(Model *model, Schedule schedule, Span span) {
    Schedule copy = {0};
    append(model, &copy, schedule, span);
    return copy;
}

Schedule with_span_replaced(Model *model, Schedule schedule, Span span, Schedule replacement) {
    Schedule result = copy_of_span(model, schedule, (Span){0, span.begin});
    append(model, &result, replacement, whole_of(replacement));
    append(model, &result, schedule, (Span){span.end, schedule.count});
    return result;
}

unsigned shared_levels(Schedule schedule, unsigned first, unsigned second) {
    Span span = first < second ? (Span){first, second} : (Span){second, first};
    unsigned shared = schedule.items[first].depth;
    each_piece (piece, schedule, span) {
        unsigned depth = 0;
        while (depth < shared && depth < piece[0].depth && depth < piece[1].depth &&
               piece[0].levels[depth].band == piece[1].levels[depth].band)
            depth++;
        shared = depth;
    }
    return shared;
}

Span span_from(Schedule schedule, unsigned begin, unsigned depth) {
    Span span = {begin, begin + 1};
    while (span.end < schedule.count && shared_levels(schedule, span.end - 1, span.end) > depth)
        span.end++;
    return span;
}

unsigned height_of(Schedule schedule, Span span, unsigned depth) {
    enum { KERNEL_LOOPS = 3 };
    unsigned deepest = depth;
    each_piece (piece, schedule, span) {
        unsigned own = piece->depth + (piece->kernel ? KERNEL_LOOPS : 0);
        deepest = own > deepest ? own : deepest;
    }
    return deepest - depth;
}

bool is_innermost_band(Schedule schedule, Span span, unsigned depth) {
    each_piece (piece, schedule, span) {
        if (piece->kernel || piece->depth <= depth || piece->levels[depth].band->is_unrolled)
            return false;
        for (unsigned inner = depth + 1; inner < piece->depth; inner++)
            if (!piece->levels[inner].band->is_unrolled)
                return false;
    }
    return true;
}

void insert_level(Piece *piece, unsigned depth, Level level) {
    for (unsigned i = piece->depth++; i > depth; i--)
        piece->levels[i] = piece->levels[i - 1];
    piece->levels[depth] = level;
}

Level remove_level(Piece *piece, unsigned depth) {
    Level level = piece->levels[depth];
    for (unsigned i = depth + 1; i < piece->depth; i++)
        piece->levels[i - 1] = piece->levels[i];
    piece->depth--;
    return level;
}

void renew_bands(Model *model, Schedule schedule, Span span, unsigned depth) {
    Map renewed = {0};
    each_piece (piece, schedule, span) {
        for (Level *level = piece->levels + depth; level < piece->levels + piece->depth; level++) {
            Band *band = map_get(&renewed, level->band) ?: NEW(model->arena, Band);
            *band = *level->band;
            map_put(model->arena, &renewed, level->band, band);
            level->band = band;
        }
    }
}

isl_aff *coordinate_in(Model *model, Frame frame, Level level) {
    isl_aff *value = affine_in(model, frame, level.value);
    switch (level.kind) {
    case LEVEL_TILE:
        return isl_aff_floor(isl_aff_scale_down_ui(value, level.size));
    case LEVEL_WITHIN:
        return isl_aff_mod_val(value, isl_val_int_from_si(model->polyhedra->context, level.size));
    default:
        return value;
    }
}

bool is_target_cell(Model *model, const Statement *statement, const Site *site) {
    const Site *target = statement->target;
    return site->array == target->array && site->type == target->type &&
           are_equal(model, site->address, target->address);
}

bool moves_with(const Site *site, const SourceLoop *loop) {
    if (vec_has(site->array->expanded, loop))
        return true;
    return mentions(site->address, loop->symbol);
}
