/* Each operation that is not linear brings an assumption, and each assumption says that something
 * which moves stays short of a limit. Its room is the distance to that limit, as an unsigned
 * number.
 *
 * The first iteration's values are computed with no flags, so they wrap as the machine does. */
#include "vectorize/steady/length.h"

#include "bridge/alias.h"
#include "bridge/rewrite.h"
#include "plan/plan.h"

#include <stdlib.h>

enum { LONGEST_SEGMENT = 1 << 18 }; /* times the longest step, this fits in 63 bits */

static LLVMValueRef first_of(Measure *m, LLVMValueRef value);

static LLVMTypeRef wide_type(const Measure *m) {
    return LLVMTypeOf(m->last);
}

static LLVMValueRef constant_like(LLVMValueRef value, int64_t constant) {
    return LLVMConstInt(LLVMTypeOf(value), (uint64_t)constant, true);
}

static int64_t step_of(const Measure *m, LLVMValueRef value) {
    return motion_of(m->motions, value)->step;
}

static LLVMValueRef number_of(Measure *m, LLVMValueRef value) {
    LLVMValueRef first = first_of(m, value);
    return type_is_pointer(LLVMTypeOf(first)) ? BUILD(m, PtrToInt, first, wide_type(m)) : first;
}

/* Poison says nothing of any other assumption, so each is frozen by itself. */
static void require(Measure *m, LLVMValueRef condition) {
    m->holds = BUILD(m, And, BUILD(m, Freeze, condition), m->holds);
}

static void limit_to(Measure *m, LLVMValueRef room, int64_t step) {
    if (step == 0)
        return;
    LLVMValueRef wide = BUILD(m, ZExtOrBitCast, BUILD(m, Freeze, room), wide_type(m));
    LLVMValueRef last = BUILD(m, UDiv, wide, constant_like(wide, llabs(step)));
    m->last = BUILD(m, Select, BUILD(m, ICmp, LLVMIntULT, last, m->last), last, m->last);
}

/* From `first` to the limit that it moves towards. */
static LLVMValueRef room_until(Measure *m, LLVMValueRef first, int64_t step, LLVMValueRef limit) {
    return step > 0 ? BUILD(m, Sub, limit, first) : BUILD(m, Sub, first, limit);
}

static LLVMValueRef end_of_type(LLVMValueRef value, int64_t step, bool is_signed) {
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    int64_t greatest = is_signed ? INT64_MAX >> (64 - bits) : -1;
    return constant_like(value, step > 0 ? greatest : ~greatest);
}

static void forbid_wrapping(Measure *m, LLVMValueRef value, bool is_signed) {
    LLVMValueRef first = number_of(m, value);
    int64_t step = step_of(m, value);
    limit_to(m, room_until(m, first, step, end_of_type(first, step, is_signed)), step);
}

/* Returns the outcome, which then stays. */
static LLVMValueRef settle_compare(Measure *m, LLVMIntPredicate predicate, LLVMValueRef moving,
                                   LLVMValueRef fixed) {
    if (step_of(m, moving) == 0)
        return settle_compare(m, swapped_predicate(predicate), fixed, moving);
    LLVMValueRef first = number_of(m, moving), bound = number_of(m, fixed);
    int64_t step = step_of(m, moving);
    LLVMValueRef outcome = BUILD(m, ICmp, predicate, first, bound);
    LLVMValueRef room = room_until(m, first, step, bound);
    LLVMValueRef short_room = BUILD(m, Sub, room, constant_like(room, 1));
    if (is_equality(predicate)) {
        require(m, BUILD(m, ICmp, LLVMIntNE, first, bound));
        limit_to(m, short_room, step);
        return outcome;
    }
    /* The side of the bound that it moves away from; on the other, only wrapping changes things. */
    LLVMIntPredicate behind =
        is_upper_bound(predicate) == (step > 0) ? predicate : inverse_predicate(predicate);
    bool holds_at_bound = (behind - LLVMIntUGT) & 1;
    LLVMValueRef end = end_of_type(first, step, is_signed_order(predicate));
    limit_to(m,
             BUILD(m, Select, BUILD(m, ICmp, behind, first, bound),
                   holds_at_bound ? room : short_room, room_until(m, first, step, end)),
             step);
    return outcome;
}

static void keep_between(Measure *m, LLVMValueRef first, int64_t step, LLVMValueRef greatest) {
    limit_to(m, room_until(m, first, step, step > 0 ? greatest : constant_like(first, 0)), step);
}

/* A divisor that the loop has not got to yet must not be the one that traps. */
static LLVMValueRef build_remainder(Measure *m, LLVMValueRef inst) {
    LLVMValueRef dividend = LLVMGetOperand(inst, 0), first = first_of(m, dividend);
    LLVMValueRef divisor = BUILD(m, Freeze, first_of(m, LLVMGetOperand(inst, 1)));
    LLVMValueRef zero = constant_like(first, 0), one = constant_like(first, 1);
    LLVMValueRef is_positive = BUILD(m, ICmp, LLVMIntSGT, divisor, zero);
    require(m, is_positive);
    bool is_signed = LLVMGetInstructionOpcode(inst) == LLVMSRem;
    if (is_signed)
        require(m, BUILD(m, ICmp, LLVMIntSGE, first, zero));
    forbid_wrapping(m, dividend, is_signed && step_of(m, inst) > 0);
    LLVMValueRef rest = BUILD(m, URem, first, BUILD(m, Select, is_positive, divisor, one));
    keep_between(m, rest, step_of(m, inst), BUILD(m, Sub, divisor, one));
    return rest;
}

static LLVMValueRef build_copy(Measure *m, LLVMValueRef inst) {
    LLVMValueRef copy = LLVMInstructionClone(inst);
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        LLVMSetOperand(copy, i, first_of(m, LLVMGetOperand(inst, i)));
    ir_drop_promises(copy);
    LLVMInsertIntoBuilder(m->builder, copy);
    return copy;
}

static void assume_for_operation(Measure *m, LLVMValueRef inst, LLVMValueRef first) {
    LLVMValueRef left = LLVMGetOperand(inst, 0);
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMSExt:
    case LLVMAShr:
        forbid_wrapping(m, left, true);
        break;
    case LLVMZExt:
    case LLVMLShr:
        forbid_wrapping(m, left, false);
        break;
    case LLVMAnd: {
        LLVMValueRef mask = first_of(m, LLVMGetOperand(inst, step_of(m, left) != 0));
        LLVMValueRef holes = BUILD(m, And, mask, BUILD(m, Add, mask, constant_like(mask, 1)));
        require(m, BUILD(m, IsNull, holes));
        keep_between(m, first, step_of(m, inst), mask);
        break;
    }
    case LLVMCall: {
        unsigned side = step_of(m, left) == 0;
        LLVMValueRef bound =
            ir_calls(inst, "llvm.abs.") ? constant_like(first, 0) : LLVMGetOperand(inst, !side);
        require(m, settle_compare(m, keeping_predicate(inst), LLVMGetOperand(inst, side), bound));
        break;
    }
    default:
        break;
    }
}

/* The iteration is sure to load it too, so it can be read. */
static LLVMValueRef start_of_cell(Measure *m, const Cell *cell) {
    LLVMValueRef start = map_get(&m->starts, cell);
    if (!start) {
        start = BUILD(m, Load2, LLVMTypeOf(cell->load), pointer_of(cell->load));
        LLVMSetAlignment(start, LLVMGetAlignment(cell->load));
        ir_set_type_tag(start, ir_type_tag(cell->load));
        map_put(m->motions->arena, &m->starts, cell, start);
    }
    return start;
}

static LLVMValueRef build_carried(Measure *m, LLVMValueRef value) {
    Motions *motions = m->motions;
    if (motion_of(motions, value)->is_assumed)
        vec_push(motions->arena, &m->unproved, value);
    if (LLVMIsAPHINode(value)) {
        LLVMValueRef first = map_get(&m->state, value);
        return motion_of(motions, value)->is_assumed ? BUILD(m, Freeze, first) : first;
    }
    LLVMValueRef stored = map_get(&motions->forwarded, value);
    return stored ? first_of(m, stored)
                  : start_of_cell(m, map_get(&motions->cells, pointer_of(value)));
}

static LLVMValueRef build_first(Measure *m, LLVMValueRef inst) {
    const Motion *motion = motion_of(m->motions, inst);
    if (LLVMIsAPHINode(inst) || LLVMIsALoadInst(inst))
        return build_carried(m, inst);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    if (opcode == LLVMURem || opcode == LLVMSRem)
        return build_remainder(m, inst);
    LLVMValueRef left = LLVMGetOperand(inst, 0);
    if (opcode == LLVMICmp && (step_of(m, left) || step_of(m, LLVMGetOperand(inst, 1))))
        return settle_compare(m, LLVMGetICmpPredicate(inst), left, LLVMGetOperand(inst, 1));
    if (motion->arm) {
        require(m, motion->arm == 1 ? first_of(m, left) : BUILD(m, Not, first_of(m, left)));
        return first_of(m, LLVMGetOperand(inst, motion->arm));
    }
    LLVMValueRef first = build_copy(m, inst);
    if (motion->step != 0)
        assume_for_operation(m, inst, first);
    return first;
}

/* These stay as they are, so that addresses keep their constant distances. */
static bool is_linear(LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    return opcode == LLVMGetElementPtr || opcode == LLVMAdd || opcode == LLVMSub ||
           opcode == LLVMMul || opcode == LLVMShl;
}

static LLVMValueRef first_of(Measure *m, LLVMValueRef value) {
    Motions *motions = m->motions;
    if (!is_in(motions->loop, value))
        return value;
    LLVMValueRef first = map_get(&m->firsts, value);
    if (!first) {
        first = build_first(m, value);
        if (motion_of(motions, value)->is_assumed && !is_linear(value)) {
            vec_push(motions->arena, &m->assumed, value);
            /* Scalar evolution would see the wrapping that has just been ruled out. */
            if (!LLVMIsALoadInst(value) && type_is_integer(LLVMTypeOf(value)))
                first = BUILD(m, Freeze, first);
        }
        map_put(motions->arena, &m->firsts, value, first);
    }
    return first;
}

LLVMValueRef build_moved(const Measure *m, LLVMValueRef value, LLVMValueRef iterations) {
    LLVMValueRef first = map_get(&m->firsts, value);
    if (step_of(m, value) == 0)
        return first;
    LLVMValueRef distance =
        BUILD(m, NSWMul, iterations, constant_like(iterations, step_of(m, value)));
    if (!type_is_pointer(LLVMTypeOf(first)))
        return BUILD(m, Add, first, BUILD(m, TruncOrBitCast, distance, LLVMTypeOf(first)));
    return BUILD(m, GEP2, LLVMInt8TypeInContext(ir_context(first)), first, &distance, 1);
}

static int64_t bytes_of(const Measure *m, LLVMValueRef value) {
    return (int64_t)LLVMStoreSizeOfType(m->motions->layout, LLVMTypeOf(value));
}

/* The access must not be at any of the addresses from which it would reach into the cell. */
static void keep_clear(Measure *m, const Cell *cell, LLVMValueRef access) {
    LLVMValueRef data = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access;
    int64_t before = bytes_of(m, data) - 1, after = bytes_of(m, cell->load) - 1;
    int64_t step = step_of(m, pointer_of(access));
    LLVMValueRef gap =
        BUILD(m, Sub, number_of(m, pointer_of(access)), number_of(m, pointer_of(cell->load)));
    require(m, BUILD(m, ICmp, LLVMIntUGT, BUILD(m, Add, gap, constant_like(gap, before)),
                     constant_like(gap, before + after)));
    limit_to(m, room_until(m, gap, step, constant_like(gap, step > 0 ? -before - 1 : after + 1)),
             step);
}

static void prove_guess(Measure *m, LLVMValueRef value) {
    const Motions *motions = m->motions;
    LLVMValueRef next = LLVMIsAPHINode(value) ? value_at_latch(motions->loop, value) : NULL;
    if (!next) {
        const Cell *cell = map_get(&motions->cells, pointer_of(value));
        vec_each (access, cell->intruders)
            keep_clear(m, cell, access);
        next = map_get(&motions->forwarded, value) ? NULL : cell->stored;
    }
    if (next) {
        LLVMValueRef first = first_of(m, next);
        require(m,
                BUILD(m, ICmp, LLVMIntEQ, first, build_moved(m, value, constant_like(m->last, 1))));
    }
}

void follow(Measure *m, LLVMValueRef value) {
    first_of(m, value);
    while (m->unproved.count > 0)
        prove_guess(m, vec_pop(&m->unproved));
}

void stay_in_loop(Measure *m) {
    const IrLoop *loop = m->motions->loop;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_latch(loop));
    LLVMValueRef outcome = first_of(m, LLVMGetCondition(branch));
    require(m,
            LLVMGetSuccessor(branch, 0) == ir_loop_header(loop) ? outcome : BUILD(m, Not, outcome));
}

LLVMValueRef build_length(Measure *m) {
    return BUILD(m, Select, m->holds, BUILD(m, NUWAdd, m->last, constant_like(m->last, 1)),
                 constant_like(m->last, 0));
}

Measure start_measure(Motions *motions, LLVMBuilderRef builder, ValueVec phis, ValueVec state) {
    LLVMContextRef context = ir_context(LLVMBasicBlockAsValue(ir_loop_header(motions->loop)));
    Measure m = {motions, builder, .holds = LLVMConstAllOnes(LLVMInt1TypeInContext(context)),
                 .last = LLVMConstInt(LLVMInt64TypeInContext(context), LONGEST_SEGMENT, false)};
    vec_each (phi, phis)
        map_put(motions->arena, &m.state, phi, state.items[phi_index]);
    return m;
}
