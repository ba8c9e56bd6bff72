/* floor and its kin where no instruction rounds, as on x86-64 before SSE4.1, and each is a call.
 *
 * From 2^23 on, or 2^52, all numbers are whole. Adding that to a smaller one and taking it away
 * again gives the nearest, which is then moved by one if it lies on the wrong side. */
#include "vectorize/arith/peepholes.h"
#include "vectorize/math/expansion.h"

#include <float.h>
#include <math.h>

static Inst *build_signed_as(Builder *b, Inst *magnitude, Inst *x) {
    return build_intrinsic(b, "llvm.copysign", magnitude, x, NULL);
}

static Inst *build_nearest(Builder *b, Inst *magnitude) {
    bool is_double = LLVMGetTypeKind(magnitude->type) == LLVMDoubleTypeKind;
    Inst *large = plan_float(b->plan, magnitude->type,
                             ldexp(1, (is_double ? DBL_MANT_DIG : FLT_MANT_DIG) - 1));
    Inst *nearest = build_binary(b, OP_FSUB, build_binary(b, OP_FADD, magnitude, large), large);
    return build_select(b, build_fcmp(b, LLVMRealOGE, magnitude, large), magnitude, nearest);
}

/* One step towards x, if `whole` is on that side of it. */
static Inst *build_moved_if(Builder *b, Inst *whole, LLVMRealPredicate side, Inst *x) {
    Inst *step = build_select(b, build_fcmp(b, side, whole, x),
                              plan_float(b->plan, x->type, side == LLVMRealOGT ? 1 : -1),
                              plan_float(b->plan, x->type, 0));
    return build_binary(b, OP_FSUB, whole, step);
}

Inst *round_by_adding(Builder *b, Inst *inst, const InstVec *users) {
    LLVMTypeKind kind = LLVMGetTypeKind(inst->type);
    bool is_round = is_intrinsic(inst, "llvm.round"), is_floor = is_intrinsic(inst, "llvm.floor");
    bool truncates = is_round || is_intrinsic(inst, "llvm.trunc");
    bool is_ceil = is_intrinsic(inst, "llvm.ceil");
    if (b->plan->machine.has_rounding ||
        (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) ||
        !(truncates || is_floor || is_ceil || is_intrinsic(inst, "llvm.rint")))
        return NULL;
    /* One instruction both rounds and converts. */
    if (is_intrinsic(inst, "llvm.rint") && users[inst->id].count == 1 &&
        users[inst->id].items[0]->op == OP_FPTOSI)
        return NULL;
    Inst *x = is_round ? build_pushed_outward(b, operand(inst, 0)) : operand(inst, 0);
    Inst *magnitude = build_intrinsic(b, "llvm.fabs", x, NULL, NULL);
    Inst *whole = build_nearest(b, magnitude);
    whole =
        build_signed_as(b, truncates ? build_moved_if(b, whole, LLVMRealOGT, magnitude) : whole, x);
    if (is_floor)
        return build_moved_if(b, whole, LLVMRealOGT, x);
    return is_ceil ? build_signed_as(b, build_moved_if(b, whole, LLVMRealOLT, x), x) : whole;
}
