/* Emit the state that passes between iterations, and its way into and out of vectors. */
#include "vectorize/emit/carried.h"

#include "vectorize/cost/carried.h"
#include "vectorize/emit/choices.h"
#include "vectorize/emit/lane_arrays.h"
#include "vectorize/emit/scans.h"
#include "vectorize/emit/slots.h"
#include "vectorize/emit/tallies.h"

static void emit_previous(Emitter *e, const Inst *previous) {
    LLVMValueRef *parts = new_parts(e, previous),
                 before = load_part(e, (unsigned)previous->detail, 0);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef own = part_of(e, operand(previous, 0), part);
        parts[part] = emit_pick(e, before, own, e->layout.width, (int)e->layout.width - 1, 1);
        before = own;
    }
    LLVMBuildStore(e->builder, before, e->slots[previous->detail].parts[0]);
}

static void emit_carry(Emitter *e, const Inst *carry) {
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef value = part_of(e, operand(carry, 0), part);
        if (counts_repeats(e->plan->carried.items[carry->detail]))
            value =
                emit_unless_repeated(e, part, value, load_part(e, (unsigned)carry->detail, part));
        if (carry->mask)
            value = BUILD(e, Select, part_of(e, carry->mask, part), value,
                          load_part(e, (unsigned)carry->detail, part));
        LLVMBuildStore(e->builder, value, e->slots[carry->detail].parts[part]);
    }
}

static void emit_fold(Emitter *e, const Inst *fold) {
    Carried carried = e->plan->carried.items[fold->detail];
    LLVMValueRef slot = e->slots[fold->detail].scalar;
    LLVMValueRef total = BUILD(e, Load2, carried.type, slot);
    for (unsigned lane = 0; lane < lanes_of(e->layout); lane++) {
        unsigned part = lane / e->layout.width, index = lane % e->layout.width;
        LLVMValueRef in[3] = {[2] = total};
        vec_each (value, fold->operands)
            in[value_index] = emit_element(e, part_of(e, value, part), index);
        LLVMValueRef next = in[1] ? emit_intrinsic(e, "llvm.fmuladd", &carried.type, 1, in, 3)
                            : fold->flags & SUBTRACTS
                                ? BUILD(e, FSub, total, in[0])
                                : emit_combine(e, carried.combiner, total, in[0]);
        total = fold->mask ? BUILD(e, Select, emit_element(e, part_of(e, fold->mask, part), index),
                                   next, total)
                           : next;
    }
    LLVMBuildStore(e->builder, total, slot);
}

void emit_carried_inst(Emitter *e, const Inst *inst) {
    if (inst->op == OP_CARRIED) {
        e->values[inst->id] = load_parts(e, (unsigned)inst->detail);
    } else if (inst->op == OP_DATE) {
        new_parts(e, inst)[0] = emit_date(e, inst->type);
    } else if (inst->op == OP_CLAMPED_FOLD) {
        emit_clamped_fold(e, inst);
    } else if (inst->op == OP_TALLY) {
        emit_tally_inst(e, inst);
    } else if (inst->op == OP_RESTART) {
        emit_restart(e, inst);
    } else if (inst->op == OP_CARRY) {
        emit_carry(e, inst);
    } else if (inst->op == OP_LAST) {
        LLVMBuildStore(e->builder, emit_last_active(e, operand(inst, 0), inst->mask),
                       e->slots[inst->detail].scalar);
    } else if (inst->op == OP_FOLD) {
        emit_fold(e, inst);
    } else if (inst->op == OP_PREVIOUS) {
        emit_previous(e, inst);
    } else {
        emit_scan(e, inst);
    }
}

static LLVMValueRef start_of_part(Emitter *e, const Carried *carried, LLVMValueRef scalar,
                                  unsigned part) {
    LLVMValueRef identity = carried->kind == CARRIED_REDUCTION
                                ? combiner_identity(carried->combiner, carried->type)
                                : NULL;
    LLVMValueRef start = emit_splat(e, identity ?: scalar);
    if (!identity || part > 0 || carried->saturation.limit)
        return start;
    return BUILD(e, InsertElement, start, scalar, const_i32(e, 0));
}

static const Inst *find_scan(const Plan *plan, unsigned index) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if ((inst->op == OP_SCAN || inst->op == OP_SEQUENCE) && inst->detail == index)
                return inst;
    return NULL;
}

/* A scalar keeps one vector, of the values before these lanes, and after it those of its scan or
 * sequence. */
static void start_vectors(Emitter *e, unsigned index) {
    Carried carried = e->plan->carried.items[index];
    CarriedSlots *slots = &e->slots[index];
    unsigned count = carried.kind == CARRIED_SCALAR ? 1 : e->layout.parts;
    LLVMValueRef scalar =
        carried.phi ? BUILD(e, Load2, carried.type, slots->scalar) : LLVMConstNull(carried.type);
    if (carried.is_narrowed)
        scalar = const_int(carried.type,
                           carried.combiner == COMBINE_SMIN || carried.combiner == COMBINE_UMIN
                               ? carried.tally.greatest
                               : carried.tally.least);
    if (carried.kind == CARRIED_CHOICE)
        scalar = emit_start_of_choice(e, index, scalar);
    slots->parts = NEW_ARRAY(e->plan->arena, LLVMValueRef, count + MAX_SCAN_SLOTS);
    for (unsigned part = 0; part < count; part++) {
        slots->parts[part] = emit_stack_slot(e, vector_type(e, carried.type), 1);
        LLVMBuildStore(e->builder, start_of_part(e, &carried, scalar, part), slots->parts[part]);
    }
    const Inst *scan = carried.kind == CARRIED_SCALAR ? find_scan(e->plan, index) : NULL;
    if (scan && scan->op == OP_SCAN) {
        start_scan(e, scan, scalar);
    } else if (scan) {
        slots->parts[1] = emit_stack_slot(e, carried.type, 1);
        LLVMBuildStore(e->builder, scalar, slots->parts[1]);
    }
}

void emit_carried_start(Emitter *e) {
    vec_each (carried, e->plan->carried) {
        if (carried.kind == CARRIED_TALLY)
            start_tally(e, carried_index);
        else if (carried.kind != CARRIED_INDUCTION &&
                 (carried.kind != CARRIED_SCALAR || carried.phi))
            start_vectors(e, carried_index);
    }
}

/* Widths are powers of two, so halving ends at one lane. */
static LLVMValueRef emit_upper_half(Emitter *e, LLVMValueRef vector, unsigned half) {
    return emit_pick(e, vector, NULL, half, (int)half, 1);
}

static LLVMValueRef emit_lower_half(Emitter *e, LLVMValueRef vector, unsigned half) {
    return emit_pick(e, vector, NULL, half, 0, 1);
}

static LLVMValueRef emit_reduction(Emitter *e, unsigned index) {
    Combiner combiner = e->plan->carried.items[index].combiner;
    LLVMValueRef total = load_part(e, index, 0);
    for (unsigned part = 1; part < e->layout.parts; part++)
        total = emit_combine(e, combiner, total, load_part(e, index, part));
    for (unsigned half = e->layout.width / 2; half > 0; half /= 2)
        total = emit_combine(e, combiner, emit_lower_half(e, total, half),
                             emit_upper_half(e, total, half));
    return total;
}

static LLVMValueRef emit_limited(Emitter *e, Saturation s, LLVMValueRef total, LLVMValueRef gain) {
    LLVMValueRef limit = scalar_of(e, s.limit);
    LLVMValueRef low = s.descends ? limit : total, high = s.descends ? total : limit;
    gain = emit_umin(e, gain, BUILD(e, Sub, high, low));
    return BUILD(e, Select, BUILD(e, ICmp, s.is_signed ? LLVMIntSGT : LLVMIntUGT, low, high),
                 s.pulls_back ? limit : total,
                 BUILD(e, BinOp, s.descends ? LLVMSub : LLVMAdd, total, gain));
}

/* What narrower lanes have found for a total, as an i64; or null. */
static LLVMValueRef emit_narrow_parts(Emitter *e, unsigned total) {
    vec_each (carried, e->plan->carried)
        if (carried.is_narrowed && carried.tally.total == total)
            return BUILD(e, IntCast2, emit_element(e, emit_reduction(e, carried_index), 0),
                         int_type(e->plan, 64), carried.tally.is_signed);
    return emit_tallied(e, total);
}

static void settle_reduction(Emitter *e, unsigned index) {
    Carried carried = e->plan->carried.items[index];
    LLVMValueRef slot = e->slots[index].scalar, before = BUILD(e, Load2, carried.type, slot);
    LLVMValueRef tallied = emit_narrow_parts(e, index), total;
    if (tallied && carried.combiner == COMBINE_SATURATING)
        tallied =
            emit_umin(e, tallied,
                      BUILD(e, ZExtOrBitCast, LLVMConstAllOnes(carried.type), LLVMTypeOf(tallied)));
    total = tallied ? BUILD(e, TruncOrBitCast, tallied, carried.type)
                    : emit_element(e, emit_reduction(e, index), 0);
    if (carried.saturation.limit)
        total = emit_limited(e, carried.saturation, before, total);
    else if (tallied)
        total = emit_combine(e, carried.combiner, before, total);
    LLVMBuildStore(e->builder, total, slot);
}

void emit_carried_end(Emitter *e) {
    vec_each (carried, e->plan->carried)
        if (carried.phi && carried.kind == CARRIED_REDUCTION)
            settle_reduction(e, carried_index);
    settle_choices(e);
}
