#include "vectorize/emit/shorts.h"

LLVMValueRef emit_x86(Emitter *e, X86Instruction instruction, LLVMValueRef *in, unsigned count) {
    static const char *const names[][3] = {
        [X86_DISTANCES] = {"sse2.psad.bw", "avx2.psad.bw", "avx512.psad.bw.512"},
        [X86_BYTE_PAIRS] = {"ssse3.pmadd.ub.sw.128", "avx2.pmadd.ub.sw", "avx512.pmaddubs.w.512"},
        [X86_BYTE_DOT] = {"avx512.vpdpbusd.128", "avx512.vpdpbusd.256", "avx512.vpdpbusd.512"},
        [X86_SHORT_DOT] = {"sse2.pmadd.wd", "avx2.pmadd.wd", "avx512.pmaddw.d.512"},
        [X86_ROUNDED] = {"ssse3.pmul.hr.sw.128", "avx2.pmul.hr.sw", "avx512.pmul.hr.sw.512"},
        [X86_HIGH] = {"sse2.pmulh.w", "avx2.pmulh.w", "avx512.pmulh.w.512"},
        [X86_PACK] = {"sse2.packssdw.128", "avx2.packssdw", "avx512.packssdw.512"},
    };
    const char *name = names[instruction][type_bits(e->plan, LLVMTypeOf(in[0])) / 256];
    return emit_intrinsic(e, arena_format(e->plan->arena, "llvm.x86.%s", name), NULL, 0, in, count);
}

LLVMValueRef emit_piece(Emitter *e, LLVMValueRef vector, unsigned piece, unsigned lanes) {
    unsigned length = LLVMGetVectorSize(LLVMTypeOf(vector));
    if (length >= lanes)
        return length == lanes ? vector
                               : emit_pick(e, vector, NULL, lanes, (int)(piece * lanes), 1);
    int *indices = NEW_ARRAY(e->plan->arena, int, lanes);
    for (unsigned i = 0; i < lanes; i++)
        indices[i] = (int)(i < length ? i : length);
    return emit_shuffle(e, vector, LLVMConstNull(LLVMTypeOf(vector)), indices, lanes);
}

LLVMValueRef const_like(const Emitter *e, LLVMValueRef vector, int64_t value) {
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(vector));
    LLVMValueRef *elements = NEW_ARRAY(e->plan->arena, LLVMValueRef, lanes);
    for (unsigned i = 0; i < lanes; i++)
        elements[i] = const_int(LLVMGetElementType(LLVMTypeOf(vector)), value);
    return LLVMConstVector(elements, lanes);
}

/* x86's instruction wraps, and NEON's saturates. The two results are each other's complement. */
static LLVMValueRef emit_rounded_product(Emitter *e, LLVMValueRef *in, Overflow overflow) {
    LLVMTypeRef type = LLVMTypeOf(in[0]);
    bool is_x86 = e->plan->machine.is_x86;
    LLVMValueRef product = is_x86
                               ? emit_x86(e, X86_ROUNDED, in, 2)
                               : emit_intrinsic(e, "llvm.aarch64.neon.sqrdmulh", &type, 1, in, 2);
    if (overflow != (is_x86 ? OVERFLOW_SATURATES : OVERFLOW_WRAPS))
        return product;
    LLVMValueRef telling = is_x86 ? product : emit_intrinsic(e, "llvm.smax", &type, 1, in, 2);
    LLVMValueRef overflows = BUILD(e, ICmp, LLVMIntEQ, telling, const_like(e, telling, INT16_MIN));
    return BUILD(e, Xor, product, BUILD(e, SExt, overflows, type));
}

/* The lower or upper shorts of each 128 bits, from two vectors in turn. Packing undoes that. */
static LLVMValueRef emit_unpacked(Emitter *e, LLVMValueRef a, LLVMValueRef b, unsigned half) {
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(a));
    int *indices = NEW_ARRAY(e->plan->arena, int, lanes);
    for (unsigned i = 0; i < lanes; i++)
        indices[i] = (int)(i / 8 * 8 + 4 * half + i % 8 / 2 + i % 2 * lanes);
    return emit_shuffle(e, a, b, indices, lanes);
}

static LLVMValueRef emit_scaled_sum(Emitter *e, const LLVMValueRef *in, LLVMValueRef bias,
                                    int64_t shift) {
    LLVMValueRef halves[2];
    for (unsigned half = 0; half < 2; half++) {
        LLVMValueRef pairs[] = {emit_unpacked(e, in[0], in[2], half),
                                emit_unpacked(e, in[1], in[3], half)};
        LLVMValueRef sums = emit_x86(e, X86_SHORT_DOT, pairs, 2);
        LLVMValueRef biases =
            emit_pick(e, emit_splat(e, bias), NULL, LLVMGetVectorSize(LLVMTypeOf(sums)), 0, 0);
        halves[half] = BUILD(e, AShr, BUILD(e, Add, sums, biases), const_like(e, sums, shift));
    }
    return emit_x86(e, X86_PACK, halves, 2);
}

LLVMValueRef emit_fixed_point(Emitter *e, const Inst *inst, const LLVMValueRef *in) {
    unsigned lanes = short_register_bits(e->plan, 16, e->layout) / 16;
    unsigned count = (e->layout.width + lanes - 1) / lanes;
    LLVMValueRef *pieces = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
    for (unsigned piece = 0; piece < count; piece++) {
        LLVMValueRef shorts[4];
        for (unsigned i = 0; i < inst->operands.count && i < COUNT_OF(shorts); i++)
            shorts[i] = emit_piece(e, in[i], piece, lanes);
        pieces[piece] = inst->op == OP_HIGH_PRODUCT ? emit_x86(e, X86_HIGH, shorts, 2)
                        : inst->op == OP_ROUNDED_PRODUCT
                            ? emit_rounded_product(e, shorts, (Overflow)inst->detail)
                            : emit_scaled_sum(e, shorts, in[4], inst->detail);
    }
    return emit_piece(e, emit_concatenation(e, pieces, count), 0, e->layout.width);
}
