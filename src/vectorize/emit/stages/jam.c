/* Emit what surrounds a jammed stage. The outer loop stays as it is:
 *
 *     for each row:
 *         if (pending > 0)
 *             pending--, done = reached
 *         else if (enough rows are left, and the checks of all of them pass)
 *             the jammed stage; pending = rows - 1, reached = done
 *         the plain stages, from `done` on
 */
#include "vectorize/emit/stages/jam.h"

#include "bridge/dominance.h"
#include "bridge/ir.h"

typedef struct {
    Emitter *e;
    const JamEmitter *j;
    unsigned number;
    Map values;
} Row;

static const Plan *outer_plan(const JamEmitter *j) {
    return j->jam->outer;
}

JamEmitter prepare_jam(Emitter *e, const Jam *jam, LLVMBasicBlockRef preheader) {
    JamEmitter j = {.jam = jam};
    const Plan *outer = outer_plan(&j);
    Evolution *evolution = outer->evolution;
    LLVMTypeRef type = int_type(outer, 64);
    LLVMValueRef before = LLVMGetBasicBlockTerminator(preheader);
    j.rows_after =
        scev_expand(evolution,
                    scev_subtract(evolution, scev_extend(evolution, outer->back_edges, type, false),
                                  scev_iteration(evolution, outer->loop)),
                    before);
    LLVMBasicBlockRef header = ir_loop_header(outer->loop);
    each_ir_phi (phi, header)
        map_put(outer->arena, &j.steps, phi,
                scev_expand(evolution, scev_operand(scev_of(evolution, phi), 1), before));

    j.pending = emit_stack_slot(e, type, 1);
    j.reached = emit_stack_slot(e, type, 1);
    LLVMPositionBuilderBefore(
        e->builder, LLVMGetBasicBlockTerminator(ir_immediate_dominator(outer->analyses, header)));
    LLVMBuildStore(e->builder, const_int(type, 0), j.pending);
    return j;
}

static LLVMValueRef in_row(Row *row, LLVMValueRef value);

static LLVMValueRef repeat_instruction(Row *row, LLVMValueRef inst) {
    LLVMValueRef copy = NULL;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef used = in_row(row, LLVMGetOperand(inst, i));
        if (used != LLVMGetOperand(inst, i))
            LLVMSetOperand(copy = copy ?: LLVMInstructionClone(inst), i, used);
    }
    if (copy)
        LLVMInsertIntoBuilder(row->e->builder, copy);
    return copy ?: inst;
}

/* A value that the outer loop has computed, as it will be some rows later. */
static LLVMValueRef in_row(Row *row, LLVMValueRef value) {
    LLVMValueRef known = map_get(&row->values, value), step = map_get(&row->j->steps, value);
    if (known || row->number == 0 || !is_in_loop(outer_plan(row->j), value))
        return known ?: value;
    known = step ? emit_induction(row->e, value, step, const_int(LLVMTypeOf(step), row->number))
                 : repeat_instruction(row, value);
    map_put(row->e->plan->arena, &row->values, value, known);
    return known;
}

void emit_jam_shortcut(Emitter *e, JamEmitter *j, LLVMValueRef done, LLVMValueRef trips) {
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef type = LLVMTypeOf(trips);
    LLVMBasicBlockRef later = emit_block(e, "weft.later_row"), next = emit_block(e, "weft.row");
    j->done = done;
    j->trips = trips;
    j->rest = emit_block(e, "weft.rest_of_row");
    LLVMValueRef pending = BUILD(e, Load2, type, j->pending);
    j->is_first = BUILD(e, IsNull, pending);
    LLVMBuildCondBr(builder, j->is_first, next, later);

    LLVMPositionBuilderAtEnd(builder, later);
    LLVMValueRef reached = BUILD(e, Load2, type, j->reached);
    LLVMBuildStore(builder, BUILD(e, Sub, pending, const_int(type, 1)), j->pending);
    LLVMBuildStore(builder, reached, done);
    LLVMBuildCondBr(builder, BUILD(e, ICmp, LLVMIntEQ, reached, trips), j->rest, next);
    LLVMPositionBuilderAtEnd(builder, next);
}

static void emit_checks_of_row(Row *row) {
    const Jam *jam = row->j->jam;
    Emitter in_this_row = *row->e;
    Map invariants = {0};
    ScevVec inputs = inputs_of_checks(jam->within_row->nest, jam->within_row->checks);
    vec_each (scev, inputs)
        map_put(row->e->plan->arena, &invariants, scev,
                in_row(row, map_get(row->e->invariants, scev)));
    in_this_row.invariants = &invariants;
    emit_checks(&in_this_row, jam->within_row, (LanesAtOnce){.most = lanes_of(jam->stage.layout)},
                row->j->rest);
}

void emit_jam_start(Emitter *e, JamEmitter *j) {
    const Jam *jam = j->jam;
    LLVMValueRef fits = BUILD(e, And, emit_at_least(e, j->rows_after, jam->rows - 1),
                              emit_at_least(e, j->trips, lanes_of(jam->stage.layout)));
    LLVMBasicBlockRef group = emit_block(e, "weft.group");
    LLVMBuildCondBr(e->builder, BUILD(e, And, j->is_first, fits), group, j->rest);
    LLVMPositionBuilderAtEnd(e->builder, group);

    emit_checks(e, jam->between_rows, (LanesAtOnce){.most = jam->rows}, j->rest);
    for (unsigned number = 0; number < jam->rows; number++) {
        Row row = {e, j, number, .values = {0}};
        emit_checks_of_row(&row);
        vec_each (input, jam->inputs)
            if (input.row == number)
                input.copy->origin = in_row(&row, scalar_of(e, input.first));
    }
}

void emit_jam_end(Emitter *e, JamEmitter *j) {
    LLVMTypeRef type = LLVMTypeOf(j->trips);
    LLVMBuildStore(e->builder, const_int(type, j->jam->rows - 1), j->pending);
    LLVMBuildStore(e->builder, BUILD(e, Load2, type, j->done), j->reached);
    LLVMBuildBr(e->builder, j->rest);
    LLVMMoveBasicBlockAfter(j->rest, LLVMGetInsertBlock(e->builder));
    LLVMPositionBuilderAtEnd(e->builder, j->rest);
}
