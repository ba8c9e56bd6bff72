/* Emit the state that passes between iterations, and its way into and out of vectors. */
#include "vectorize/emit/carried.h"

#include "vectorize/emit/lane_arrays.h"

static LLVMValueRef emit_combine(Emitter *e, Combiner combiner, LLVMValueRef a, LLVMValueRef b) {
    static const struct {
        LLVMOpcode opcode;
        const char *intrinsic;
    } forms[COMBINE_NONE] = {
        [COMBINE_ADD] = {LLVMAdd, NULL},          [COMBINE_MUL] = {LLVMMul, NULL},
        [COMBINE_AND] = {LLVMAnd, NULL},          [COMBINE_OR] = {LLVMOr, NULL},
        [COMBINE_XOR] = {LLVMXor, NULL},          [COMBINE_FADD] = {LLVMFAdd, NULL},
        [COMBINE_FMUL] = {LLVMFMul, NULL},        [COMBINE_SMIN] = {0, "llvm.smin"},
        [COMBINE_SMAX] = {0, "llvm.smax"},        [COMBINE_UMIN] = {0, "llvm.umin"},
        [COMBINE_UMAX] = {0, "llvm.umax"},        [COMBINE_FMIN] = {0, "llvm.minnum"},
        [COMBINE_FMAX] = {0, "llvm.maxnum"},      [COMBINE_FMINIMUM] = {0, "llvm.minimum"},
        [COMBINE_FMAXIMUM] = {0, "llvm.maximum"},
    };
    if (!forms[combiner].intrinsic)
        return BUILD(e, BinOp, forms[combiner].opcode, a, b);
    LLVMTypeRef type = LLVMTypeOf(a);
    return emit_intrinsic(e, forms[combiner].intrinsic, &type, 1, (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef load_part(Emitter *e, unsigned index, unsigned part) {
    return BUILD(e, Load2, vector_type(e, e->plan->carried.items[index].type),
                 e->slots[index].parts[part]);
}

static LLVMValueRef emit_last_element_splat(Emitter *e, LLVMValueRef vector) {
    return emit_pick(e, vector, NULL, e->layout.width, (int)e->layout.width - 1, 0);
}

/* Doubling steps. In each, the upper half of every block of lanes takes in the lower half's total,
 * so that most shuffles stay within a 128-bit half. */
static LLVMValueRef emit_prefix(Emitter *e, const Carried *carried, LLVMValueRef vector) {
    unsigned width = e->layout.width;
    LLVMValueRef identity = combiner_identity(carried->combiner, carried->type);
    int *indices = NEW_ARRAY(e->plan->arena, int, width);
    for (unsigned half = 1; half < width; half *= 2) {
        for (unsigned i = 0; i < width; i++)
            indices[i] = (int)(i & half ? (i & ~(half - 1)) - 1 : width + i);
        LLVMValueRef neutral = identity ? emit_splat(e, identity) : vector;
        vector = emit_combine(e, carried->combiner,
                              emit_shuffle(e, vector, neutral, indices, width), vector);
    }
    return vector;
}

static void emit_scan(Emitter *e, const Inst *scan) {
    const Carried *carried = &e->plan->carried.items[scan->detail];
    LLVMValueRef *parts = new_parts(e, scan), total = load_part(e, (unsigned)scan->detail, 1);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef prefix = emit_prefix(e, carried, part_of(e, operand(scan, 0), part));
        parts[part] = emit_combine(e, carried->combiner, total, prefix);
        total = emit_combine(e, carried->combiner, total, emit_last_element_splat(e, prefix));
    }
    LLVMBuildStore(e->builder, total, e->slots[scan->detail].parts[1]);
}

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
        LLVMValueRef *parts = new_parts(e, inst);
        for (unsigned part = 0; part < e->layout.parts; part++)
            parts[part] = load_part(e, (unsigned)inst->detail, part);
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
    if (!identity || part > 0)
        return start;
    return BUILD(e, InsertElement, start, scalar, const_i32(e, 0));
}

/* A scalar keeps two vectors: the values before these lanes, and a scan's running total. */
void emit_carried_start(Emitter *e) {
    vec_each (carried, e->plan->carried) {
        CarriedSlots *slots = &e->slots[carried_index];
        if (carried.kind == CARRIED_INDUCTION || (carried.kind == CARRIED_SCALAR && !carried.phi))
            continue;
        unsigned count = carried.kind == CARRIED_SCALAR ? 2 : e->layout.parts;
        LLVMValueRef scalar = carried.phi ? BUILD(e, Load2, carried.type, slots->scalar)
                                          : LLVMConstNull(carried.type);
        slots->parts = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
        for (unsigned part = 0; part < count; part++) {
            slots->parts[part] = emit_stack_slot(e, vector_type(e, carried.type), 1);
            LLVMBuildStore(e->builder, start_of_part(e, &carried, scalar, part),
                           slots->parts[part]);
        }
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

/* A candidate for a choice: its value, the iteration that picked it, and what ranks it. */
enum { VALUE, DATE, KEY, PICK_FIELDS };
typedef struct {
    LLVMValueRef of[PICK_FIELDS];
} Pick;

static LLVMValueRef emit_beats(Emitter *e, Ranking ranking, Pick a, Pick b) {
    if (ranking.beats < LLVMIntEQ)
        return BUILD(e, FCmp, (LLVMRealPredicate)ranking.beats, a.of[KEY], b.of[KEY]);
    return BUILD(e, ICmp, (LLVMIntPredicate)ranking.beats, a.of[KEY], b.of[KEY]);
}

static Pick emit_better_pick(Emitter *e, Ranking ranking, Pick a, Pick b) {
    LLVMValueRef b_wins =
        BUILD(e, ICmp, ranking.prefers_first ? LLVMIntULT : LLVMIntUGT, b.of[DATE], a.of[DATE]);
    if (ranking.beats) {
        b_wins = BUILD(e, And, b_wins, BUILD(e, Not, emit_beats(e, ranking, a, b)));
        b_wins = BUILD(e, Or, b_wins, emit_beats(e, ranking, b, a));
    }
    for (unsigned field = 0; field < PICK_FIELDS; field++)
        a.of[field] = BUILD(e, Select, b_wins, b.of[field], a.of[field]);
    return a;
}

static Pick load_pick(Emitter *e, unsigned index, unsigned part) {
    const Carried *carried = &e->plan->carried.items[index];
    return (Pick){{load_part(e, index, part), load_part(e, carried->chooser, part),
                   load_part(e, carried->ranking.beats ? carried->ranking.key : index, part)}};
}

static LLVMValueRef emit_choice(Emitter *e, unsigned index) {
    Ranking ranking = e->plan->carried.items[index].ranking;
    Pick best = load_pick(e, index, 0);
    for (unsigned part = 1; part < e->layout.parts; part++)
        best = emit_better_pick(e, ranking, best, load_pick(e, index, part));
    for (unsigned half = e->layout.width / 2; half > 0; half /= 2) {
        Pick lower, upper;
        for (unsigned field = 0; field < PICK_FIELDS; field++) {
            lower.of[field] = emit_lower_half(e, best.of[field], half);
            upper.of[field] = emit_upper_half(e, best.of[field], half);
        }
        best = emit_better_pick(e, ranking, lower, upper);
    }
    return best.of[VALUE];
}

void emit_carried_end(Emitter *e) {
    vec_each (carried, e->plan->carried) {
        if (!carried.phi || (carried.kind != CARRIED_REDUCTION && carried.kind != CARRIED_CHOICE))
            continue;
        LLVMValueRef single = carried.kind == CARRIED_CHOICE ? emit_choice(e, carried_index)
                                                             : emit_reduction(e, carried_index);
        LLVMBuildStore(e->builder, BUILD(e, ExtractElement, single, const_i32(e, 0)),
                       e->slots[carried_index].scalar);
    }
}
