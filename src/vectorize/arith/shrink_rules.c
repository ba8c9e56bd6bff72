/* Which operations can be done on the low halves of their operands, and how. */
#include "bridge/ir.h"
#include "vectorize/arith/shrink.h"

static bool fits_signed(const Halving *h, const Inst *value) {
    return is_within(range_of_integer(h->plan, value),
                     signed_values(type_bits(h->plan, h->narrow)));
}

static bool fits_unsigned(const Halving *h, const Inst *value) {
    return is_within(range_of_integer(h->plan, value),
                     unsigned_values(type_bits(h->plan, h->narrow)));
}

Op restoring_extension(const Halving *h, const Inst *value) {
    return fits_unsigned(h, value) ? OP_ZEXT : fits_signed(h, value) ? OP_SEXT : OP_COUNT;
}

/* Either kind of extension keeps the unsigned order, and sign extension the signed one too. */
static bool both_fit_signed(const Halving *h, const Inst *inst) {
    return fits_signed(h, operand(inst, 0)) && fits_signed(h, operand(inst, 1));
}

static bool both_fit_unsigned(const Halving *h, const Inst *inst) {
    return fits_unsigned(h, operand(inst, 0)) && fits_unsigned(h, operand(inst, 1));
}

static bool can_compare_halves(const Halving *h, const Inst *compare) {
    return both_fit_signed(h, compare) || both_fit_unsigned(h, compare) ||
           (is_equality(compare->detail) &&
            restoring_extension(h, operand(compare, 0)) != OP_COUNT &&
            restoring_extension(h, operand(compare, 1)) != OP_COUNT);
}

static bool can_shift_halves(const Halving *h, const Inst *shift) {
    const Inst *value = operand(shift, 0);
    Range amounts = {0, type_bits(h->plan, h->narrow) - 1};
    return is_within(range_of_integer(h->plan, operand(shift, 1)), amounts) &&
           (shift->op == OP_SHL || fits_unsigned(h, value) ||
            (shift->op == OP_ASHR && fits_signed(h, value)));
}

/* Only a constant divisor is sure not to trap in lanes that are off. */
static bool can_divide_halves(const Halving *h, const Inst *division) {
    int64_t divisor;
    bool is_signed = division->op == OP_SDIV || division->op == OP_SREM;
    return is_constant(operand(division, 1), &divisor) && divisor > 0 &&
           (both_fit_unsigned(h, division) || (is_signed && both_fit_signed(h, division)));
}

/* The distance between two halves fits, though their difference may not. */
static bool is_distance(const Halving *h, const Inst *abs) {
    const Inst *difference = operand(abs, 0);
    return difference->op == OP_SUB && !fits_signed(h, difference) &&
           (both_fit_signed(h, difference) || both_fit_unsigned(h, difference));
}

static bool can_halve_intrinsic(const Halving *h, const Inst *inst) {
    if (is_intrinsic(inst, "llvm.abs"))
        return fits_signed(h, operand(inst, 0)) || is_distance(h, inst);
    if (is_intrinsic(inst, "llvm.ctpop"))
        return fits_unsigned(h, operand(inst, 0));
    if (is_intrinsic(inst, "llvm.usub.sat"))
        return both_fit_unsigned(h, inst);
    bool picks_one = is_intrinsic(inst, "llvm.smin") || is_intrinsic(inst, "llvm.smax") ||
                     is_intrinsic(inst, "llvm.umin") || is_intrinsic(inst, "llvm.umax");
    return picks_one && (both_fit_signed(h, inst) || both_fit_unsigned(h, inst));
}

bool can_halve(const Halving *h, const Inst *inst) {
    unsigned half = type_bits(h->plan, h->narrow);
    if (inst->op == OP_ICMP)
        return operand(inst, 0)->type == h->wide && can_compare_halves(h, inst);
    if (inst->op == OP_TRUNC)
        return operand(inst, 0)->type == h->wide && type_bits(h->plan, inst->type) <= half;
    if (is_access(inst))
        return private_array_of(inst) && h->narrow_arrays[private_array_of(inst)->id];
    if (inst->type != h->wide)
        return false;
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SELECT:
    case OP_PHI:
        return true;
    case OP_SEXT:
    case OP_ZEXT:
        return type_bits(h->plan, operand(inst, 0)->type) <= half;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return can_shift_halves(h, inst);
    case OP_INTRINSIC:
        return can_halve_intrinsic(h, inst);
    default:
        return op_is(inst->op, DIVIDES) && can_divide_halves(h, inst);
    }
}

/* The top bit of a half may be no sign. */
static void make_unsigned(Inst *twin) {
    if (twin->op == OP_ICMP && is_signed_order(twin->detail))
        twin->detail -= LLVMIntSGT - LLVMIntUGT;
    else if (twin->op == OP_ASHR)
        twin->op = OP_LSHR;
    else if (twin->op == OP_SDIV || twin->op == OP_SREM)
        twin->op = twin->op == OP_SDIV ? OP_UDIV : OP_UREM;
    else if (is_intrinsic(twin, "llvm.smin") || is_intrinsic(twin, "llvm.smax"))
        twin->detail = intrinsic_id(is_intrinsic(twin, "llvm.smin") ? "llvm.umin" : "llvm.umax");
}

/* Halves of a signed and an unsigned number that match are the same number only if the top bit is
 * clear. It is tested on the side that changes less often. */
static Inst *with_sign_test(Builder *b, Inst *compare) {
    Inst *left = operand(compare, 0), *right = operand(compare, 1);
    Inst *half =
        !left->block || (right->block && left->block->order < right->block->order) ? left : right;
    Builder early = half->block ? builder_after(b->plan, half) : *b;
    bool is_equal = compare->detail == LLVMIntEQ;
    Inst *sign = build_icmp(&early, is_equal ? LLVMIntSGE : LLVMIntSLT, half,
                            plan_int(b->plan, half->type, 0));
    Inst *both = build_inst(b, is_equal ? OP_AND : OP_OR, sign->type, compare, sign, NULL);
    both->shape = compare->shape;
    return both;
}

/* A difference that stays wide for another user has only a truncation for a twin. */
static Inst *half_of_term(Builder *b, const Inst *difference, Inst *twin, unsigned index) {
    if (twin->op == OP_SUB)
        return operand(twin, index);
    Inst *half = build_truncated(b, operand(difference, index), twin->type);
    if (half->shape.kind == SHAPE_UNSET)
        half->shape = operand(difference, index)->shape;
    return half;
}

static Inst *build_distance(const Halving *h, Builder *b, const Inst *difference, Inst *twin) {
    bool is_signed = both_fit_signed(h, difference);
    Inst *left = half_of_term(b, difference, twin, 0);
    Inst *right = half_of_term(b, difference, twin, 1);
    Inst *high = build_intrinsic(b, is_signed ? "llvm.smax" : "llvm.umax", left, right, NULL);
    Inst *low = build_intrinsic(b, is_signed ? "llvm.smin" : "llvm.umin", left, right, NULL);
    Inst *distance = build_inst(b, OP_SUB, left->type, high, low, NULL);
    high->shape.kind = low->shape.kind = distance->shape.kind = SHAPE_VARYING;
    return distance;
}

/* Vector units compare signed numbers, and need more steps for others. */
static void prefer_signed_order(const Halving *h, const Inst *compare, Inst *twin) {
    Range positive = unsigned_values(type_bits(h->plan, h->narrow) - 1);
    if (is_unsigned_order(twin->detail) &&
        is_within(hull(range_of_integer(h->plan, operand(compare, 0)),
                       range_of_integer(h->plan, operand(compare, 1))),
                  positive))
        twin->detail += LLVMIntSGT - LLVMIntUGT;
}

Inst *build_halved(const Halving *h, Inst *inst, InstVec operands) {
    Builder b = builder_before(h->plan, inst);
    LLVMTypeRef type = inst->type == h->wide ? h->narrow : inst->type;
    if (op_is(inst->op, CAST) && operands.items[0]->type == type)
        return operands.items[0];
    if (is_intrinsic(inst, "llvm.abs") && is_distance(h, inst))
        return build_distance(h, &b, operand(inst, 0), operands.items[0]);
    Inst *twin = build_copy(&b, inst);
    twin->type = type;
    twin->operands = operands;
    twin->flags &= ~(unsigned)POISON_FLAGS;
    twin->is_original = false;
    if (is_access(inst))
        twin->access.scale = twin->access.alignment = type_bytes(h->plan, h->narrow);
    else if (is_intrinsic(inst, "llvm.abs"))
        twin->operands.items[1] = plan_bool(h->plan, false);
    else if (operands.count == 2 && !both_fit_signed(h, inst))
        make_unsigned(twin);
    else if (inst->op == OP_ICMP)
        prefer_signed_order(h, inst, twin);
    bool is_mixed = inst->op == OP_ICMP && !both_fit_signed(h, inst) && !both_fit_unsigned(h, inst);
    return is_mixed ? with_sign_test(&b, twin) : twin;
}

bool *find_narrow_arrays(const Halving *h, Arena *arena, InstVec insts) {
    bool *is_narrow = NEW_ARRAY(arena, bool, h->plan->inst_count);
    bool are_all_traced = can_trace_private_accesses(insts);
    vec_each (array, insts)
        is_narrow[array->id] =
            are_all_traced && array->op == OP_PRIVATE && restoring_extension(h, array) != OP_COUNT;
    vec_each (access, insts)
        if (is_access(access) && private_array_of(access))
            is_narrow[private_array_of(access)->id] &=
                accessed_type(access) == h->wide && access->access.kind == ACCESS_STRIDED &&
                access->access.scale == type_bytes(h->plan, h->wide);
    return is_narrow;
}
