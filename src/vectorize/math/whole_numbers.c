/* lrint and lround, exactly. Vector units convert to 32 bits, which is nearly always enough. */
#include "vectorize/math/expansion.h"

#include <math.h>

static Inst *widen_or_call(Expansion *e, Inst *x, Inst *word) {
    Inst *is_large = compare(e, real_abs(e, x), LLVMRealUGE, INT32_MAX);
    return call_library_if(e, is_large, build_cast(&e->b, OP_SEXT, word, e->call->type));
}

Inst *expand_lrint(Expansion *e, Inst *x) {
    Inst *word = build_intrinsic(&e->b, "llvm.lrint", x, NULL, NULL);
    word->type = int_type(e->b.plan, 32);
    return widen_or_call(e, x, word);
}

Inst *expand_lround(Expansion *e, Inst *x) {
    Inst *pushed = build_pushed_outward(&e->b, x);
    return widen_or_call(e, x, build_cast(&e->b, OP_FPTOSI, pushed, int_type(e->b.plan, 32)));
}

/* A whole half would carry the number just below it up to 1. */
Inst *build_pushed_outward(Builder *b, Inst *x) {
    bool is_double = LLVMGetTypeKind(x->type) == LLVMDoubleTypeKind;
    Inst *half = plan_float(b->plan, x->type, is_double ? nextafter(0.5, 0) : nextafterf(0.5F, 0));
    return build_binary(b, OP_FADD, x, build_intrinsic(b, "llvm.copysign", half, x, NULL));
}
