/* Emit what has no vector form: copies of the original instructions, in a loop over the lanes that
 * are on. Operands and results pass through small arrays on the stack. */
#include "vectorize/emit/calls.h"

#include "bridge/metadata.h"
#include "depend/anchors.h"
#include "plan/match.h"
#include "vectorize/emit/counter.h"
#include "vectorize/emit/lane_arrays.h"
#include "vectorize/emit/vector_calls.h"
#include "vectorize/math/math.h"

#include <string.h>

/* Facts that were true of one iteration's accesses against each other. */
static void drop_scopes(const Emitter *e, LLVMValueRef inst) {
    static const char *const kinds[] = {"alias.scope", "noalias", "llvm.access.group"};
    for (unsigned i = 0; i < COUNT_OF(kinds); i++)
        md_attach(inst, md_kind(e->plan->context, kinds[i]), NULL);
}

static LLVMValueRef emit_copy(Emitter *e, LLVMValueRef original) {
    LLVMValueRef copy = LLVMInstructionClone(original);
    drop_scopes(e, copy);
    /* A tail call promises not to look at the caller's stack, where private arrays now are. */
    if (LLVMIsACallInst(copy))
        LLVMSetTailCall(copy, false);
    LLVMInsertIntoBuilder(e->builder, copy);
    return copy;
}

typedef struct {
    LLVMValueRef *arrays; /* of each operand that varies */
    LLVMValueRef pending, lane;
    LLVMBasicBlockRef header;
} LaneLoop;

/* At least one lane is on. */
static LaneLoop begin_lane_loop(Emitter *e, const Inst *inst) {
    LaneLoop loop = {.arrays = NEW_ARRAY(e->plan->arena, LLVMValueRef, inst->operands.count)};
    vec_each (value, inst->operands)
        loop.arrays[value_index] = is_varying(value) ? spill_lanes(e, value) : NULL;

    LLVMValueRef bits = emit_mask_bits(e, inst->mask);
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
    loop.header = emit_block(e, "weft.each.lane");
    LLVMBuildBr(e->builder, loop.header);
    LLVMPositionBuilderAtEnd(e->builder, loop.header);
    loop.pending = LLVMBuildPhi(e->builder, type, "pending");
    ir_add_incoming(loop.pending, bits, before);
    loop.lane = emit_first_set(e, loop.pending);
    return loop;
}

static LLVMValueRef lane_operand(Emitter *e, const LaneLoop *loop, const Inst *inst,
                                 unsigned index) {
    const Inst *value = operand(inst, index);
    return is_varying(value) ? load_lane(e, loop->arrays[index], value->type, loop->lane)
                             : scalar_of(e, value);
}

static void end_lane_loop(Emitter *e, LaneLoop *loop) {
    LLVMValueRef one = const_int(LLVMTypeOf(loop->pending), 1);
    LLVMValueRef rest = BUILD(e, And, loop->pending, BUILD(e, Sub, loop->pending, one));
    ir_add_incoming(loop->pending, rest, loop->header);
    LLVMBasicBlockRef after = emit_block(e, "weft.lanes.done");
    LLVMValueRef back_edge =
        LLVMBuildCondBr(e->builder, BUILD(e, IsNotNull, rest), loop->header, after);
    mark_vector_loop(e->plan->context, back_edge, NULL);
    LLVMPositionBuilderAtEnd(e->builder, after);
}

LLVMValueRef emit_errno_address(Emitter *e) {
    LLVMModuleRef module = LLVMGetGlobalParent(e->plan->function);
    const char *name = errno_function(e->plan);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMPointerTypeInContext(e->plan->context, 0), NULL, 0, false);
    LLVMValueRef call =
        BUILD(e, Call2, type, LLVMGetOrInsertFunction(module, name, strlen(name), type), NULL, 0);
    promise_purity(call);
    return call;
}

void emit_errno_test(Emitter *e, LLVMBasicBlockRef scalar) {
    LLVMTypeRef type = offset_type(e->plan);
    vec_each (pointer, e->plan->maybe_errno) {
        LLVMValueRef own = BUILD(e, Freeze, BUILD(e, PtrToInt, pointer, type));
        LLVMValueRef gap = BUILD(e, Sub, own, BUILD(e, PtrToInt, emit_errno_address(e), type));
        emit_go_on_if(e, BUILD(e, ICmp, LLVMIntUGT, gap, const_int(type, ERRNO_BYTES)), scalar);
    }
}

static LLVMValueRef emit_exchange(Emitter *e, LLVMValueRef value) {
    LLVMValueRef address = emit_errno_address(e);
    LLVMValueRef old = LLVMBuildLoad2(e->builder, LLVMTypeOf(value), address, "errno");
    LLVMBuildStore(e->builder, value, address);
    return old;
}

/* These stand around a call that has ORDERS_ERRNO. This one returns errno as it was. */
static LLVMValueRef emit_errno_cleared(Emitter *e) {
    return emit_exchange(e, const_i32(e, 0));
}

/* Returns whether the call has set it. */
static LLVMValueRef emit_errno_restored(Emitter *e, LLVMValueRef before) {
    return BUILD(e, IsNotNull, emit_exchange(e, before));
}

/* In its place, for one lane's call: the error counts unless a later iteration has had one. */
static void emit_errno_dated(Emitter *e, LLVMValueRef before, LLVMValueRef lane) {
    LLVMTypeRef type = LLVMTypeOf(e->first);
    if (!e->latest_error)
        e->latest_error = emit_variable(e, const_int(type, 0), e->preheader);
    LLVMValueRef address = emit_errno_address(e);
    LLVMValueRef error = LLVMBuildLoad2(e->builder, LLVMTypeOf(before), address, "errno");
    LLVMValueRef latest = BUILD(e, Load2, type, e->latest_error);
    LLVMValueRef iteration = BUILD(e, Add, e->first, BUILD(e, IntCast2, lane, type, false));
    LLVMValueRef counts =
        BUILD(e, And, BUILD(e, IsNotNull, error), BUILD(e, ICmp, LLVMIntUGE, iteration, latest));
    LLVMBuildStore(e->builder, BUILD(e, Select, counts, error, before), address);
    LLVMBuildStore(e->builder, BUILD(e, Select, counts, iteration, latest), e->latest_error);
}

static LLVMValueRef emit_one_call(Emitter *e, const LaneLoop *loop, const Inst *call) {
    LLVMValueRef *arguments = NEW_ARRAY(e->plan->arena, LLVMValueRef, call->operands.count);
    for (unsigned i = 0; i < call->operands.count; i++)
        arguments[i] = lane_operand(e, loop, call, i);
    LLVMValueRef copy = emit_copy(e, call->origin);
    for (unsigned i = 0; i < call->operands.count; i++)
        LLVMSetOperand(copy, i, arguments[i]);
    return copy;
}

/* Returns an array of the results, or null. */
static LLVMValueRef emit_call_for_each_lane(Emitter *e, const Inst *call) {
    LLVMValueRef results = type_is_void(call->type) ? NULL : emit_lane_array(e, call->type);
    LaneLoop loop = begin_lane_loop(e, call);
    LLVMValueRef error = call->flags & ORDERS_ERRNO ? emit_errno_cleared(e) : NULL;
    LLVMValueRef result = emit_one_call(e, &loop, call);
    if (error)
        emit_errno_dated(e, error, loop.lane);
    if (results)
        store_lane(e, results, loop.lane, result);
    end_lane_loop(e, &loop);
    return results;
}

/* If some lane has failed, scalar calls find out which. */
static void emit_watched_vector_call(Emitter *e, const Inst *call, const Variant *variant) {
    LLVMValueRef error = emit_errno_cleared(e);
    emit_vector_call(e, call, variant);
    LLVMBasicBlockRef failed = emit_block(e, "weft.error"), after = emit_block(e, "weft.called");
    set_branch_chance(e, LLVMBuildCondBr(e->builder, emit_errno_restored(e, error), failed, after),
                      0);
    LLVMPositionBuilderAtEnd(e->builder, failed);
    emit_call_for_each_lane(e, call);
    LLVMBuildBr(e->builder, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
}

void emit_call(Emitter *e, const Inst *call) {
    if (!is_varying(call)) {
        new_parts(e, call)[0] = emit_one_call(e, &(LaneLoop){0}, call);
        return;
    }
    const Variant *variant = choose_vector_form(call, lanes_of(e->layout));
    if (variant && call->flags & ORDERS_ERRNO) {
        emit_watched_vector_call(e, call, variant);
    } else if (variant) {
        emit_vector_call(e, call, variant);
    } else {
        LLVMValueRef results = emit_call_for_each_lane(e, call);
        if (results)
            reload_lanes(e, results, call->type, new_parts(e, call));
    }
}

static LLVMValueRef emit_address_in_lane(Emitter *e, const Inst *access, LLVMValueRef lane) {
    LLVMTypeRef type = offset_type(e->plan);
    return emit_offset(e, scalar_of(e, operand(access, 0)),
                       BUILD(e, Mul, BUILD(e, IntCast2, lane, type, false),
                             const_int(type, access->access.scale)));
}

/* Each element is blended into its lane, as a vector could not be loaded from a narrow store. */
void emit_load_for_each_lane(Emitter *e, const Inst *load, LLVMValueRef *parts) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
    LaneLoop loop = begin_lane_loop(e, load);
    LLVMTypeRef number =
        int_type(e->plan, lanes_of(e->layout) > 256 ? 16 : type_bits(e->plan, load->type));
    LLVMValueRef zero = LLVMConstNull(vector_type(e, load->type));
    LLVMValueRef element = emit_load(e, load, load->type, emit_address_in_lane(e, load, loop.lane));
    LLVMValueRef lane = emit_splat(e, BUILD(e, IntCast2, loop.lane, number, false));
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMPositionBuilderBefore(e->builder, loop.pending);
        LLVMValueRef so_far = BUILD(e, Phi, LLVMTypeOf(zero));
        LLVMPositionBuilderAtEnd(e->builder, loop.header);
        LLVMValueRef is_its = BUILD(e, ICmp, LLVMIntEQ, lane, lane_steps(e, number, part, 1));
        parts[part] = BUILD(e, Select, is_its, emit_splat(e, element), so_far);
        LLVMAddIncoming(so_far, (LLVMValueRef[]){zero, parts[part]},
                        (LLVMBasicBlockRef[]){before, loop.header}, 2);
    }
    end_lane_loop(e, &loop);
}

void emit_store_for_each_lane(Emitter *e, const Inst *store) {
    LLVMBasicBlockRef some = emit_block(e, "weft.some.on"), after = emit_block(e, "weft.stored");
    LLVMBuildCondBr(e->builder, emit_any(e, store->mask), some, after);
    LLVMPositionBuilderAtEnd(e->builder, some);
    LLVMBasicBlockRef successor = e->successor;
    e->successor = after;
    const Inst *value = unspread(stored_value(store));
    LaneLoop loop = begin_lane_loop(e, store);
    emit_store(e, store, is_uniform(value) ? scalar_of(e, value) : lane_operand(e, &loop, store, 1),
               emit_address_in_lane(e, store, loop.lane));
    end_lane_loop(e, &loop);
    LLVMBuildBr(e->builder, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
    e->successor = successor;
}

void emit_serial_run(Emitter *e, const Inst *serial) {
    Arena *arena = e->plan->arena;
    const SerialRun *run = serial->run;
    LaneLoop loop = begin_lane_loop(e, serial);
    Map copies = {0};
    vec_each (input, run->inputs)
        map_put(arena, &copies, input, lane_operand(e, &loop, serial, input_index));
    const LLVMValueRef *used = run->used.items;
    vec_each (original, run->insts) {
        LLVMValueRef copy = emit_copy(e, original);
        for (int i = 0; i < LLVMGetNumOperands(copy); i++, used++)
            LLVMSetOperand(copy, i, map_get(&copies, *used) ?: *used);
        map_put(arena, &copies, original, copy);
    }

    LLVMValueRef *arrays = NEW_ARRAY(arena, LLVMValueRef, run->outputs.count);
    vec_each (output, run->outputs) {
        arrays[output_index] = emit_lane_array(e, LLVMTypeOf(output));
        store_lane(e, arrays[output_index], loop.lane, map_get(&copies, output));
    }
    end_lane_loop(e, &loop);

    unsigned parts = e->layout.parts;
    LLVMValueRef *results = NEW_ARRAY(arena, LLVMValueRef, run->outputs.count * parts);
    vec_each (output, run->outputs)
        reload_lanes(e, arrays[output_index], LLVMTypeOf(output), results + output_index * parts);
    e->values[serial->id] = results;
}
