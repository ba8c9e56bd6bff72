/* The blocks around a kernel's tiles.
 *
 *     for each block of steps, and of rows:       pack the rows' operands
 *         for each block of lanes:                pack the lanes' operands, for the second cache
 *             for each strip of rows:             which stays in the first cache
 *                 for each strip of lanes:        a tile
 */
#include "nest/emit/emitter.h"

enum { ALIGNMENT = 64 };

static LLVMValueRef rounded_up(Emitter *e, LLVMValueRef value, int64_t multiple) {
    return emit_scaled(e, emit_floor_quotient(e, emit_offset(e, value, multiple - 1), multiple),
                       multiple);
}

/* Small nests take little. */
static LLVMValueRef most_in_block(Emitter *e, const Piece *piece, const SourceLoop *loop,
                                  unsigned block) {
    LLVMValueRef extent = emit_polynomial(e, extent_of(e->model, loop, facts_of(piece)));
    return emit_min(e, emit_max(e, extent, word(e, 0)), word(e, block));
}

/* The edge buffer comes first. With a place to note them in, the panels follow `e->panels`. */
static LLVMValueRef lay_out_panels(Emitter *e, const Piece *piece, LLVMValueRef *panels) {
    const Kernel *kernel = piece->kernel;
    int64_t cells = kernel->tile_rows * lanes_of_tile(kernel);
    LLVMValueRef end = word(e, cells * bytes_of_type(e->model, piece->statement->target->type));
    LLVMValueRef depth = most_in_block(e, piece, kernel->sum, kernel->block_depth);
    vec_each (operand, kernel->operands) {
        end = rounded_up(e, end, ALIGNMENT);
        if (panels)
            panels[operand_index] = emit_bytes_past(e, e->panels, end);
        LLVMValueRef width =
            operand.is_by_lane
                ? rounded_up(e, most_in_block(e, piece, kernel->lanes, kernel->block_lanes),
                             lanes_of_tile(kernel))
                : rounded_up(e, most_in_block(e, piece, kernel->rows, kernel->block_rows),
                             kernel->tile_rows);
        LLVMValueRef values = LLVMBuildNSWMul(e->builder, width, depth, "");
        end = emit_add(e, end, emit_scaled(e, values, bytes_of_type(e->model, operand.expr->type)));
    }
    return end;
}

LLVMValueRef emit_kernel_bytes(Emitter *e, const Piece *piece) {
    return lay_out_panels(e, piece, NULL);
}

static Facts facts_on(Emitter *e, const Kernel *kernel, const SourceLoop *loop) {
    const SourceLoop *loops[] = {kernel->rows, kernel->lanes, kernel->sum};
    Facts facts = kernel->facts;
    for (unsigned i = 0; i < COUNT_OF(loops); i++)
        facts = loops[i] == loop ? facts : projected(e, facts, loops[i]);
    return facts;
}

/* The values of a counter that go with any in the range of another's. */
static Range range_beside(Emitter *e, const Kernel *kernel, const SourceLoop *loop,
                          const SourceLoop *other, Range others) {
    Range range = bounds_from(e, facts_on(e, kernel, loop), loop, (Range){0});
    const SourceLoop *third = loop != kernel->rows && other != kernel->rows ? kernel->rows
                              : other == kernel->sum                        ? kernel->lanes
                                                                            : kernel->sum;
    Facts facts = projected(e, kernel->facts, third);
    vec_each (fact, facts) {
        if (!mentions(fact, other->symbol))
            continue;
        bind_counter(e, other,
                     is_number(stride_in(e->model, fact, other), 1) ? others.last : others.first);
        range = bounds_from(e, (Facts){&fact, 1, 1}, loop, range);
    }
    return range;
}

/* Those of the panel's strips of lanes that go with a strip of rows. */
static Range lanes_beside(Emitter *e, const Panels *panels, Range rows) {
    const Kernel *kernel = panels->kernel;
    bool is_ragged = false;
    vec_each (fact, kernel->facts)
        is_ragged |= mentions(fact, kernel->lanes->symbol) && mentions(fact, kernel->rows->symbol);
    if (!is_ragged)
        return panels->lanes;
    Range used = range_beside(e, kernel, kernel->lanes, kernel->rows, rows);
    LLVMValueRef skipped =
        emit_max(e, word(e, 0), emit_subtract(e, used.first, panels->lanes.first));
    skipped = emit_scaled(e, emit_floor_quotient(e, skipped, lanes_of_tile(kernel)),
                          lanes_of_tile(kernel));
    return (Range){emit_add(e, panels->lanes.first, skipped),
                   emit_min(e, used.last, panels->lanes.last)};
}

static void emit_tiles(Emitter *e, const Panels *panels) {
    const Kernel *kernel = panels->kernel;
    e->role = "over tiles";
    Sweep rows = open_sweep(e, kernel->rows, panels->rows, kernel->tile_rows);
    Sweep lanes =
        open_sweep(e, kernel->lanes, lanes_beside(e, panels, rows.part), lanes_of_tile(kernel));
    emit_tile(e, panels, rows.part, lanes.part);
    close_sweep(e, lanes);
    close_sweep(e, rows);
}

void emit_kernel(Emitter *e, const Piece *piece) {
    const Kernel *kernel = piece->kernel;
    Panels panels = {piece->statement, kernel,
                     NEW_ARRAY(e->arena, LLVMValueRef, kernel->operands.count), .edge = e->panels};
    locate_at(e, piece->statement);
    Facts on_steps = facts_on(e, kernel, kernel->sum);
    LLVMBasicBlockRef end = open_if(e, emit_facts_without(e, on_steps, kernel->sum));
    lay_out_panels(e, piece, panels.panels);

    e->role = "over blocks";
    Sweep steps = open_sweep(e, kernel->sum, bounds_from(e, on_steps, kernel->sum, (Range){0}),
                             kernel->block_depth);
    vec_last(e->made).is_kernel = true;
    panels.steps = steps.part;
    Range all_lanes = range_beside(e, kernel, kernel->lanes, kernel->sum, steps.part);
    Range all_rows = range_beside(e, kernel, kernel->rows, kernel->sum, steps.part);
    Sweep rows = open_sweep(e, kernel->rows, all_rows, kernel->block_rows);
    panels.rows = rows.part;
    emit_packing(e, &panels, false);
    e->role = "over blocks";
    Sweep lanes = open_sweep(e, kernel->lanes, all_lanes, kernel->block_lanes);
    panels.lanes = lanes.part;
    emit_packing(e, &panels, true);
    emit_tiles(e, &panels);
    close_sweep(e, lanes);
    close_sweep(e, rows);
    close_sweep(e, steps);
    close_if(e, end);
}
