/* Emit a linear plan's blocks and computations. Every decision has been made by now: a varying
 * instruction is repeated for each part, and any other is emitted once, as a scalar. */
#include "vectorize/emit/plan.h"

#include "vectorize/emit/calls.h"
#include "vectorize/emit/carried.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/elements.h"
#include "vectorize/emit/facts.h"
#include "vectorize/emit/lane_arrays.h"
#include "vectorize/emit/memory.h"
#include "vectorize/emit/occupancy.h"
#include "vectorize/emit/packing.h"
#include "vectorize/emit/queue.h"
#include "vectorize/emit/shorts.h"
#include "vectorize/emit/storage.h"

#include "plan/flow.h"
#include "report/locations.h"
#include "vectorize/cost/lane_order.h"
#include "vectorize/pass/pass.h"

#include <llvm-c/DebugInfo.h>

static void set_flags(LLVMValueRef value, const Inst *inst) {
    if (!LLVMIsAInstruction(value) || LLVMGetFirstUse(value) || LLVMGetNextInstruction(value))
        return;
    if (inst->fast_math && LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, inst->fast_math);
    if (inst->flags & NO_SIGNED_WRAP)
        LLVMSetNSW(value, true);
    if (inst->flags & NO_UNSIGNED_WRAP)
        LLVMSetNUW(value, true);
    if (inst->flags & NON_NEGATIVE)
        LLVMSetNNeg(value, true);
    if (inst->flags & EXACT)
        LLVMSetExact(value, true);
}

static LLVMTypeRef emitted_type(const Emitter *e, const Inst *inst) {
    return is_varying(inst) ? vector_type(e, inst->type) : inst->type;
}

static LLVMValueRef emit_elementwise_intrinsic(Emitter *e, const Inst *inst, LLVMValueRef *in) {
    unsigned id = (unsigned)inst->detail, count = 0;
    LLVMTypeRef *overloads = NEW_ARRAY(e->plan->arena, LLVMTypeRef, inst->operands.count + 1);
    if (intrinsic_is_overloaded_on(id, -1))
        overloads[count++] = emitted_type(e, inst);
    for (unsigned i = 0; i < inst->operands.count; i++)
        if (intrinsic_is_overloaded_on(id, (int)i))
            overloads[count++] = LLVMTypeOf(in[i]);
    return emit_intrinsic(e, intrinsic_base_name(id), overloads, count, in, inst->operands.count);
}

static LLVMValueRef emit_spread(Emitter *e, const Inst *value, unsigned part) {
    LLVMValueRef splat = emit_splat(e, scalar_of(e, value));
    if (value->shape.kind != SHAPE_STRIDED)
        return splat;
    LLVMTypeRef type = type_is_pointer(value->type) ? offset_type(e->plan) : value->type;
    return emit_advanced(e, splat, lane_steps(e, type, part, value->shape.stride));
}

/* The lanes of one part come from at most two parts of each operand. */
static LLVMValueRef emit_mixed_fields(Emitter *e, const Inst *interleave, unsigned part) {
    unsigned width = e->layout.width, fields = interleave->operands.count;
    unsigned first = (unsigned)interleave->detail * lanes_of(e->layout) + part * width;
    unsigned low = first / fields / width, high = (first + width - 1) / fields / width;
    int *lanes = NEW_ARRAY(e->plan->arena, int, width);
    int *blend = NEW_ARRAY(e->plan->arena, int, width);
    LLVMValueRef result = NULL;
    vec_each (field, interleave->operands) {
        if (result && field == operand(interleave, 0))
            continue;
        for (unsigned i = 0; i < width; i++) {
            lanes[i] = (int)((first + i) / fields - low * width);
            blend[i] = (int)((first + i) % fields == field_index ? width + i : i);
        }
        LLVMValueRef own =
            emit_shuffle(e, part_of(e, field, low), part_of(e, field, high), lanes, width);
        result = result ? emit_shuffle(e, result, own, blend, width) : own;
    }
    return result;
}

/* The freeze keeps a lane that is poison from spoiling the other of its pair. */
static LLVMValueRef emit_paired_cast(Emitter *e, Op op, LLVMValueRef value) {
    unsigned width = e->layout.width;
    int *indices = NEW_ARRAY(e->plan->arena, int, width);
    if (op == OP_TRUNC) {
        for (unsigned i = 0; i < width; i++)
            indices[i] = (int)(i % 2 ? width + i - 1 : i);
        LLVMTypeRef halves = LLVMVectorType(int_type(e->plan, 32), 2 * width);
        return emit_shuffle(e, BUILD(e, BitCast, value, halves), NULL, indices, width);
    }
    LLVMTypeRef wide = int_type(e->plan, 64);
    LLVMValueRef pairs =
        BUILD(e, BitCast, BUILD(e, Freeze, value), LLVMVectorType(wide, width / 2));
    LLVMValueRef half = emit_pick(e, emit_splat(e, const_int(wide, 32)), NULL, width / 2, 0, 1);
    LLVMOpcode down = op == OP_SEXT ? LLVMAShr : LLVMLShr;
    LLVMValueRef even = BUILD(e, BinOp, down, BUILD(e, Shl, pairs, half), half);
    return emit_pick(e, even, BUILD(e, BinOp, down, pairs, half), width, 0, 1);
}

/* A mask register takes its bits from a scalar, where comparing would take several vectors. */
static LLVMValueRef emit_low_bits(Emitter *e, unsigned part) {
    LLVMTypeRef wide = LLVMTypeOf(e->remaining);
    LLVMValueRef width = const_int(wide, e->layout.width), one = const_int(wide, 1);
    LLVMValueRef earlier = emit_umin(e, e->remaining, const_int(wide, part * e->layout.width));
    LLVMValueRef count = BUILD(e, Sub, e->remaining, earlier);
    LLVMValueRef bits =
        BUILD(e, Select, BUILD(e, ICmp, LLVMIntULT, count, width),
              BUILD(e, Sub, BUILD(e, Shl, one, count), one), LLVMConstAllOnes(wide));
    return BUILD(e, BitCast, BUILD(e, TruncOrBitCast, bits, int_type(e->plan, e->layout.width)),
                 vector_type(e, int_type(e->plan, 1)));
}

static LLVMValueRef emit_active_lanes(Emitter *e, unsigned part) {
    unsigned width = e->layout.width;
    if (e->plan->machine.mask_registers > 0 && 32 * width > e->plan->machine.vector_bits &&
        width <= 64)
        return emit_low_bits(e, part);
    LLVMTypeRef wide = LLVMTypeOf(e->remaining), narrow = int_type(e->plan, 32);
    LLVMValueRef count = emit_umin(e, e->remaining, const_int(wide, lanes_of(e->layout)));
    return LLVMBuildICmp(e->builder, LLVMIntSLT, lane_steps(e, narrow, part, 1),
                         emit_splat(e, BUILD(e, Trunc, count, narrow)), "active");
}

/* The phases of a compaction share one array, since they never run at once. */
static LLVMValueRef emit_private_storage(Emitter *e, const Inst *inst) {
    unsigned needed = LLVMGetAlignment(inst->origin), wanted = e->plan->machine.vector_bits / 8;
    unsigned margin = needed > PRIVATE_MARGIN ? needed : PRIVATE_MARGIN;
    LLVMValueRef storage = map_get(&e->private_storage, inst->origin);
    if (storage)
        return emit_offset_by(e, storage, margin);
    storage = emit_storage(e, int_type(e->plan, 8),
                           margin + (unsigned)inst->detail * lanes_of(e->layout));
    LLVMSetAlignment(storage, needed > wanted ? needed : wanted);
    map_put(e->plan->arena, &e->private_storage, inst->origin, storage);
    return emit_offset_by(e, storage, margin);
}

static LLVMValueRef emit_operation(Emitter *e, const Inst *inst, LLVMValueRef *in) {
    if (op_is(inst->op, BINARY))
        return BUILD(e, BinOp, op_table[inst->op].opcode, in[0], in[1]);
    if (pairs_lanes(e->plan, inst, e->layout))
        return emit_paired_cast(e, inst->op, in[0]);
    if (op_is(inst->op, CAST))
        return BUILD(e, Cast, op_table[inst->op].opcode, in[0], emitted_type(e, inst));
    switch (inst->op) {
    case OP_FNEG:
        return BUILD(e, FNeg, in[0]);
    case OP_ICMP:
        return BUILD(e, ICmp, (LLVMIntPredicate)inst->detail, in[0], in[1]);
    case OP_FCMP:
        return BUILD(e, FCmp, (LLVMRealPredicate)inst->detail, in[0], in[1]);
    case OP_SELECT:
        return BUILD(e, Select, in[0], in[1], in[2]);
    case OP_FREEZE:
    case OP_GUESS:
        return BUILD(e, Freeze, in[0]);
    case OP_ROUNDED_PRODUCT:
    case OP_HIGH_PRODUCT:
    case OP_SCALED_SUM:
        return emit_fixed_point(e, inst, in);
    case OP_PTRADD:
        return emit_offset(e, in[0], in[1]);
    default:
        return emit_elementwise_intrinsic(e, inst, in);
    }
}

static LLVMValueRef emit_part(Emitter *e, const Inst *inst, unsigned part) {
    LLVMValueRef *in = NEW_ARRAY(e->plan->arena, LLVMValueRef, inst->operands.count + 1);
    for (unsigned i = 0; inst->op != OP_PHI && i < inst->operands.count; i++)
        in[i] = part_of(e, operand(inst, i), part);

    switch (inst->op) {
    case OP_PHI:
        return BUILD(e, Phi, emitted_type(e, inst));
    case OP_INDUCTION:
        return emit_induction(e, in[0], in[1], e->first);
    case OP_LANE:
        return const_int(inst->type, 0);
    case OP_LANE_COUNT:
        return const_int(inst->type, lanes_of(e->layout));
    case OP_ACTIVE:
        return emit_active_lanes(e, part);
    case OP_PRIVATE:
        return map_get(&e->borrowed, inst->origin) ?: emit_private_storage(e, inst);
    case OP_RESULT:
        return e->values[operand(inst, 0)->id][inst->detail * e->layout.parts + part];
    case OP_ANY:
        return emit_any(e, operand(inst, 0));
    case OP_ALL:
        return emit_all(e, operand(inst, 0));
    case OP_SAMPLE:
        return inst->mask || inst->detail || !is_varying(operand(inst, 0))
                   ? emit_last_active(e, operand(inst, 0), inst->mask)
                   : emit_element(e, in[0], 0);
    case OP_FIRST_LANE:
        return in[0];
    case OP_INTERLEAVE:
        return emit_mixed_fields(e, inst, part);
    case OP_SPREAD:
        return emit_spread(e, operand(inst, 0), part);
    default: {
        LLVMValueRef value = emit_operation(e, inst, in);
        if (value != in[0] && !pairs_lanes(e->plan, inst, e->layout))
            set_flags(value, inst);
        return value;
    }
    }
}

static void emit_sequence(Emitter *e, const Inst *inst) {
    const Sequence *sequence = inst->sequence;
    LLVMValueRef slot = e->slots[inst->detail].parts[1], *parts = new_parts(e, inst);
    LLVMValueRef *values = NEW_ARRAY(e->plan->arena, LLVMValueRef, sequence->value_count);
    values[0] = BUILD(e, Load2, inst->type, slot);
    for (unsigned lane = 0; lane < lanes_of(e->layout); lane++) {
        unsigned part = lane / e->layout.width, index = lane % e->layout.width;
        vec_each (input, inst->operands)
            values[sequence->inputs.items[input_index]->id] =
                is_varying(input) ? emit_element(e, part_of(e, input, part), index)
                                  : scalar_of(e, input);
        vec_each (step, sequence->steps) {
            LLVMValueRef *in = NEW_ARRAY(e->plan->arena, LLVMValueRef, step->operands.count + 1);
            vec_each (value, step->operands)
                in[value_index] = values[value->id];
            values[step->id] = emit_operation(e, step, in);
        }
        values[0] = values[vec_last(sequence->steps)->id];
        parts[part] = BUILD(e, InsertElement,
                            index > 0 ? parts[part] : LLVMGetPoison(vector_type(e, inst->type)),
                            values[0], const_i32(e, index));
    }
    LLVMBuildStore(e->builder, values[0], slot);
}

/* One that is uniform may also go off where no lane is on, which only costs time. */
static void emit_watch(Emitter *e, const Inst *watch) {
    LLVMValueRef *parts = new_parts(e, watch);
    for (unsigned part = 0; part < (is_varying(watch) ? e->layout.parts : 1); part++) {
        parts[part] = BUILD(e, Freeze, part_of(e, operand(watch, 0), part));
        if (watch->mask && is_varying(watch))
            parts[part] = BUILD(e, And, parts[part], part_of(e, watch->mask, part));
    }
    emit_go_on_if(e, BUILD(e, Not, is_varying(watch) ? emit_any(e, watch) : parts[0]), e->given_up);
}

static void emit_inst(Emitter *e, const Inst *inst) {
    LLVMMetadataRef location = inst->origin && LLVMIsAInstruction(inst->origin)
                                   ? LLVMInstructionGetDebugLoc(inst->origin)
                                   : NULL;
    if (location)
        LLVMSetCurrentDebugLocation2(e->builder, location);

    e->lane_arrays_in_use = 0;
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE:
        emit_access(e, inst);
        return;
    case OP_CALL:
        emit_call(e, inst);
        return;
    case OP_LEAVE:
        e->leaves = operand(inst, 0);
        return;
    case OP_ELEMENT:
    case OP_IN_CLASS:
    case OP_COUNT_LANES:
    case OP_LAST_LANE:
        emit_element_inst(e, inst);
        return;
    case OP_PACK:
        emit_pack(e, inst);
        return;
    case OP_SERIAL:
        emit_serial_run(e, inst);
        return;
    case OP_SEQUENCE:
        emit_sequence(e, inst);
        return;
    case OP_WATCH:
        emit_watch(e, inst);
        return;
    case OP_ASSERT:
    case OP_TOUCH:
        emit_fact(e, inst);
        return;
    case OP_BUFFER:
    case OP_SLOT:
    case OP_PERIOD:
    case OP_PATIENCE:
    case OP_IDLE_LANES:
    case OP_ENQUEUE:
        emit_queue_inst(e, inst);
        return;
    case OP_CARRIED:
    case OP_CARRY:
    case OP_LAST:
    case OP_PREVIOUS:
    case OP_SCAN:
    case OP_FOLD:
    case OP_DATE:
    case OP_RESTART:
    case OP_TALLY:
    case OP_CLAMPED_FOLD:
        emit_carried_inst(e, inst);
        return;
    default: {
        LLVMValueRef *parts = new_parts(e, inst);
        for (unsigned part = 0; part < (is_varying(inst) ? e->layout.parts : 1); part++)
            parts[part] = emit_part(e, inst, part);
    }
    }
}

/* An instruction may branch inside a block, so each has a first and a last LLVM block. */
typedef struct {
    LLVMBasicBlockRef first, last;
} EmittedBlock;

static void emit_inner_loop(Emitter *e, const Region *region, LLVMValueRef back_edge,
                            LLVMBasicBlockRef header, EmittedLoopVec *loops) {
    LLVMBasicBlockRef original = region->header->origin;
    LLVMMetadataRef id =
        original && loops ? ir_loop_id(ir_loop_of_block(e->plan->analyses, original)) : NULL;
    mark_vector_loop(e->plan->context, back_edge, id);
    if (loops)
        vec_push(e->plan->arena, loops, (EmittedLoop){header, original, 0});
    else
        report_role(e, header, "the inner loop, for one round");
}

static void emit_branch(Emitter *e, const Block *block, const EmittedBlock *emitted,
                        EmittedLoopVec *loops) {
    LLVMBasicBlockRef target = emitted[block->successors[0]->id].first;
    if (!block->condition) {
        LLVMValueRef jump = LLVMBuildBr(e->builder, target);
        if (is_latch(block))
            emit_inner_loop(e, block->region, jump, target, loops);
        return;
    }
    LLVMValueRef branch = LLVMBuildCondBr(e->builder, scalar_of(e, block->condition), target,
                                          emitted[block->successors[1]->id].first);
    if (block->is_weighted)
        set_branch_chance(e, branch, chance_of_first_successor(block, lanes_of(e->layout)));
}

static void fill_phi(Emitter *e, const Inst *phi, const EmittedBlock *emitted) {
    for (unsigned part = 0; part < (is_varying(phi) ? e->layout.parts : 1); part++) {
        vec_each (from, phi->block->predecessors) {
            LLVMValueRef value = part_of(e, operand(phi, from_index), part);
            LLVMBasicBlockRef block = emitted[from->id].last;
            ir_add_incoming(part_of(e, phi, part), value, block);
        }
    }
}

void emit_plan(Emitter *e, EmittedLoopVec *inner_loops) {
    Plan *plan = e->plan;
    e->values = NEW_ARRAY(plan->arena, LLVMValueRef *, plan->inst_count);
    e->safe_indices = (Map){0};
    e->mixed_pairs = size_of_mixed_pairs(plan, e->layout);
    EmittedBlock *emitted = NEW_ARRAY(plan->arena, EmittedBlock, plan->block_count);
    vec_each (block, plan->blocks)
        emitted[block->id].first =
            block == plan->entry ? LLVMGetInsertBlock(e->builder) : emit_block(e, "weft.block");

    LLVMBasicBlockRef after_plan = e->successor;
    vec_each (block, plan->blocks) {
        bool is_last = block_index + 1 == plan->blocks.count;
        e->successor =
            is_last ? after_plan : emitted[plan->blocks.items[block_index + 1]->id].first;
        LLVMPositionBuilderAtEnd(e->builder, emitted[block->id].first);
        each_inst (inst, block)
            emit_inst(e, inst);
        if (e->occupancy && is_latch(block))
            emit_tally(e, block->region);
        emitted[block->id].last = LLVMGetInsertBlock(e->builder);
        if (block != plan->exit)
            emit_branch(e, block, emitted, inner_loops);
    }
    vec_each (block, plan->blocks)
        each_phi (phi, block)
            fill_phi(e, phi, emitted);
    e->successor = after_plan;
    LLVMPositionBuilderAtEnd(e->builder, emitted[plan->exit->id].last);
}

static LLVMValueRef emit_either_end(Emitter *e, LLVMValueRef finished, LLVMValueRef given_up) {
    LLVMBasicBlockRef ways[] = {LLVMGetInsertBlock(e->builder), e->given_up},
                      join = emit_block(e, "weft.swept");
    for (unsigned i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(e->builder, ways[i]);
        LLVMBuildBr(e->builder, join);
    }
    LLVMPositionBuilderAtEnd(e->builder, join);
    LLVMValueRef end = BUILD(e, Phi, LLVMTypeOf(finished));
    LLVMAddIncoming(end, (LLVMValueRef[]){finished, given_up}, ways, 2);
    return end;
}

LLVMValueRef emit_sweep(Emitter *e, Sweep *sweep) {
    LLVMValueRef lanes = const_int(LLVMTypeOf(sweep->start), lanes_of(e->layout));
    LLVMValueRef last_start = BUILD(e, Sub, sweep->trips, lanes);
    Counter loop = open_counter(e, sweep->start, "weft.vector");
    sweep->header = loop.header;
    e->plan = sweep->plan;
    e->first = sweep->overlaps ? emit_umin(e, loop.index, last_start) : loop.index;
    e->remaining = BUILD(e, Sub, sweep->trips, loop.index);
    if (e->queue)
        e->queue->slot = BUILD(e, Sub, loop.index, sweep->start);
    e->given_up = e->plan->is_watchful ? emit_block(e, "weft.overlap") : NULL;
    emit_plan(e, sweep->inner_loops);

    LLVMSetCurrentDebugLocation2(e->builder, ir_loop_location(e->plan->loop));
    LLVMValueRef next = BUILD(e, NUWAdd, loop.index, lanes);
    LLVMValueRef again = BUILD(e, ICmp, LLVMIntULT, next, sweep->end);
    if (e->occupancy)
        again = BUILD(e, And, again, emit_is_worth_going_on(e, next, sweep->trips));
    close_counter(e, &loop, next, again, e->role ? NULL : ir_loop_id(e->plan->loop));
    return e->given_up ? emit_either_end(e, next, loop.index) : next;
}
