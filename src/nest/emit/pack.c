/* Packing: a kernel's operands are worked out once for a block, and laid out as its tiles read
 * them.
 *
 *     panel[strip][step][row or lane within the strip]
 *
 * Past the edge of the nest a strip repeats the nearest value that the source uses at that step. So
 * nothing more is read, and idle lanes work on ordinary numbers. */
#include "nest/emit/emitter.h"

static unsigned width_of(const Kernel *kernel, bool is_by_lane) {
    return is_by_lane ? lanes_of_tile(kernel) : kernel->tile_rows;
}

/* Of the values for one step, in the strip that starts at row or lane `first`. */
LLVMValueRef emit_panel_address(Emitter *e, const Panels *panels, unsigned operand,
                                LLVMValueRef first, LLVMValueRef step) {
    PackedOperand packed = panels->kernel->operands.items[operand];
    Range across = packed.is_by_lane ? panels->lanes : panels->rows;
    LLVMValueRef depth =
        emit_offset(e, emit_subtract(e, panels->steps.last, panels->steps.first), 1);
    LLVMValueRef strip =
        LLVMBuildNSWMul(e->builder, emit_subtract(e, first, across.first), depth, "");
    LLVMValueRef index = emit_add(e, strip,
                                  emit_scaled(e, emit_subtract(e, step, panels->steps.first),
                                              width_of(panels->kernel, packed.is_by_lane)));
    return LLVMBuildInBoundsGEP2(e->builder, packed.expr->type, panels->panels[operand], &index, 1,
                                 "");
}

typedef struct {
    Emitter *e;
    const Panels *panels;
    bool is_by_lane;
    const SourceLoop *across;
    unsigned width;
} Packer;

/* All loads come before the stores, which LLVM cannot tell to be elsewhere. */
static void pack_values(Packer *p, LLVMValueRef first, LLVMValueRef step, LLVMValueRef place,
                        LLVMValueRef source, unsigned count) {
    Emitter *e = p->e;
    LLVMValueRef *values = NEW_ARRAY(e->arena, LLVMValueRef, count);
    vec_each (operand, p->panels->kernel->operands) {
        if (operand.is_by_lane != p->is_by_lane)
            continue;
        for (unsigned i = 0; i < count; i++) {
            bind_counter(e, p->across, emit_offset(e, source, i));
            values[i] = emit_expression(e, operand.expr);
        }
        LLVMValueRef strip = emit_panel_address(e, p->panels, operand_index, first, step);
        for (unsigned i = 0; i < count; i++) {
            LLVMValueRef index = emit_offset(e, place, i);
            LLVMBuildStore(
                e->builder, values[i],
                LLVMBuildInBoundsGEP2(e->builder, operand.expr->type, strip, &index, 1, ""));
        }
    }
}

static void pack_step_of_strip(Packer *p, Facts facts, LLVMValueRef first, LLVMValueRef step) {
    Emitter *e = p->e;
    Range used = bounds_from(e, facts, p->across, (Range){0});
    LLVMValueRef is_full =
        emit_and(e, emit_at_most(e, used.first, first),
                 emit_at_most(e, emit_offset(e, first, p->width - 1), used.last));
    LLVMBasicBlockRef end = open_if(e, is_full);
    pack_values(p, first, step, word(e, 0), first, p->width);
    end = open_else(e, end);
    Counted place = open_loop(e, p->across, (Range){word(e, 0), word(e, p->width - 1)}, 1);
    LLVMValueRef source =
        emit_min(e, emit_max(e, emit_add(e, first, place.counter), used.first), used.last);
    pack_values(p, first, step, place.counter, source, 1);
    close_loop(e, place, id_for_loop(e, p->across, LEAVE_AS_IT_IS));
    close_if(e, end);
}

static bool reads_along(Model *model, const Expr *expr, const SourceLoop *loop, Map *seen) {
    if (map_get(seen, expr))
        return false;
    map_put(model->arena, seen, expr, seen);
    if (expr->site)
        return are_equal(model, stride_in(model, expr->site->address, loop), expr->site->bytes);
    vec_each (operand, expr->operands)
        if (reads_along(model, operand, loop, seen))
            return true;
    return false;
}

/* The loop along the source's rows goes inside. */
void emit_packing(Emitter *e, const Panels *panels, bool is_by_lane) {
    const Kernel *kernel = panels->kernel;
    Packer p = {e, panels, is_by_lane, is_by_lane ? kernel->lanes : kernel->rows,
                width_of(kernel, is_by_lane)};
    Facts facts = projected(e, kernel->facts, is_by_lane ? kernel->rows : kernel->lanes);
    Range across = is_by_lane ? panels->lanes : panels->rows;
    bool are_steps_inside = false;
    vec_each (operand, kernel->operands)
        are_steps_inside |= operand.is_by_lane == is_by_lane &&
                            reads_along(e->model, operand.expr, kernel->sum, &(Map){0});

    Range used_steps = bounds_from(e, projected(e, facts, p.across), kernel->sum, panels->steps);
    Sweep strips, steps;
    e->role = "packing";
    if (are_steps_inside)
        strips = open_sweep(e, p.across, across, p.width);
    steps = open_sweep(e, kernel->sum, used_steps, 1);
    if (!are_steps_inside)
        strips = open_sweep(e, p.across, across, p.width);
    pack_step_of_strip(&p, facts, strips.part.first, steps.part.first);
    close_sweep(e, are_steps_inside ? steps : strips);
    close_sweep(e, are_steps_inside ? strips : steps);
}
