/* A schedule as text, for -fweft-print-nests. */
#include "nest/model/symbols.h"
#include "nest/order/schedule.h"

static void print_site(Model *model, const Site *site, Text *out) {
    text_printf(out, "%c%u", is_temporary(site->array) ? 'T' : 'A', site->array->number);
    vec_each (subscript, site->subscripts) {
        text_append(out, "[");
        print_polynomial(model, subscript, out);
        text_append(out, "]");
    }
    if (site->array->is_written)
        return;
    text_append(out, "{");
    print_polynomial(model, minus(model, site->address, site->array->base), out);
    text_append(out, "}");
}

static void print_level(Model *model, Level level, Text *out) {
    text_append(out, "for ");
    print_polynomial(model, level.value, out);
    if (level.kind != LEVEL_WHOLE)
        text_printf(out, " %s %lld", level.kind == LEVEL_TILE ? "in tiles of" : "modulo",
                    (long long)level.size);
    text_append(out, level.band->is_unrolled ? ", unrolled" : "");
    text_append(out, level.band->is_parallel ? ", parallel" : "");
    vec_each (cell, level.band->kept) {
        text_append(out, ", keeping ");
        print_site(model, cell.sites.items[0], out);
    }
}

static void print_piece(Model *model, const Piece *piece, Text *out) {
    const Kernel *kernel = piece->kernel;
    if (kernel)
        text_printf(out, "in tiles of %u i%u by %u i%u, summed over i%u: ", kernel->tile_rows,
                    kernel->rows->depth + 1, kernel->tile_vectors * kernel->vector_lanes,
                    kernel->lanes->depth + 1, kernel->sum->depth + 1);
    vec_each (site, piece->statement->sites) {
        text_append(out, site_index > 1 ? ", " : "");
        print_site(model, site, out);
        text_append(out, site_index > 0 ? "" : piece->statement->condition ? " ?= f(" : " = f(");
    }
    text_append(out, ")");
}

void print_schedule(Model *model, Schedule schedule, Text *out) {
    each_piece (piece, schedule, whole_of(schedule)) {
        unsigned index = (unsigned)(piece - schedule.items);
        unsigned depth = index > 0 ? shared_levels(schedule, index - 1, index) : 0;
        for (; depth <= piece->depth; depth++) {
            text_printf(out, "%*s", 2 * (int)depth + 2, "");
            if (depth < piece->depth)
                print_level(model, piece->levels[depth], out);
            else
                print_piece(model, piece, out);
            text_append(out, "\n");
        }
    }
}
