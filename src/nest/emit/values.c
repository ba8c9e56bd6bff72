/* Symbols and polynomials as IR. */
#include "nest/emit/emitter.h"

#include "bridge/metadata.h"

LLVMValueRef call_intrinsic(Emitter *e, const char *name, LLVMTypeRef *types, unsigned type_count,
                            LLVMValueRef *arguments, unsigned count) {
    return ir_build_intrinsic(e->builder, name, types, type_count, arguments, count);
}

static LLVMValueRef emit_extreme(Emitter *e, LLVMValueRef a, LLVMValueRef b, bool greatest) {
    if (!a || a == b)
        return b;
    if (LLVMIsAConstantInt(a) && LLVMIsAConstantInt(b))
        return (LLVMConstIntGetSExtValue(a) > LLVMConstIntGetSExtValue(b)) == greatest ? a : b;
    return call_intrinsic(e, greatest ? "llvm.smax" : "llvm.smin", &e->word, 1,
                          (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef emit_min(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return emit_extreme(e, a, b, false);
}

LLVMValueRef emit_max(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return emit_extreme(e, a, b, true);
}

LLVMValueRef emit_floor_quotient(Emitter *e, LLVMValueRef a, int64_t divisor) {
    LLVMBuilderRef builder = e->builder;
    if ((divisor & (divisor - 1)) == 0)
        return LLVMBuildAShr(builder, a, word(e, __builtin_ctzll(divisor)), "");
    LLVMValueRef sign = LLVMBuildAShr(builder, a, word(e, 63), "");
    LLVMValueRef size = LLVMBuildXor(builder, a, sign, "");
    return LLVMBuildXor(builder, LLVMBuildUDiv(builder, size, word(e, divisor), ""), sign, "");
}

LLVMValueRef emit_bytes_past(Emitter *e, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(e->builder, LLVMInt8TypeInContext(e->context), pointer, &bytes, 1, "");
}

LLVMValueRef new_slot(Emitter *e, LLVMTypeRef type) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(e->context);
    LLVMPositionBuilderBefore(builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(e->function)));
    LLVMValueRef slot = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return slot;
}

LLVMBasicBlockRef new_block(Emitter *e, const char *name) {
    return LLVMInsertBasicBlockInContext(e->context, e->last_block, name);
}

LLVMValueRef emit_fixed(Emitter *e, LLVMValueRef value) {
    value = resolved(e->model, value);
    if (!is_inside(e->model, value))
        return value;
    LLVMValueRef copy = map_get(&e->fixed, value);
    if (copy)
        return copy;
    if (LLVMIsALoadInst(value)) {
        copy = LLVMBuildLoad2(e->builder, LLVMTypeOf(value), emit_fixed(e, pointer_of(value)), "");
        LLVMSetAlignment(copy, LLVMGetAlignment(value));
    } else {
        copy = LLVMInstructionClone(value);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LLVMSetOperand(copy, i, emit_fixed(e, LLVMGetOperand(value, i)));
        LLVMInsertIntoBuilder(e->builder, copy);
    }
    map_put(e->arena, &e->fixed, value, copy);
    return copy;
}

/* The source may never use a value that is poison. The guard branches on it all the same.
 * A parameter is always set, and LLVM would use its frozen copy everywhere, and forget `restrict`.
 */
LLVMValueRef emit_symbol(Emitter *e, unsigned symbol) {
    if (e->symbols[symbol])
        return e->symbols[symbol];
    const Meaning *meaning = meaning_of(e->model, symbol);
    if (meaning->kind == SYMBOL_QUOTIENT)
        return e->symbols[symbol] =
                   emit_floor_quotient(e, emit_polynomial(e, meaning->dividend), meaning->divisor);
    LLVMValueRef value = emit_fixed(e, meaning->value);
    if (!LLVMIsAArgument(value))
        value = LLVMBuildFreeze(e->builder, value, "");
    return e->symbols[symbol] = is_pointer_symbol(e->model, symbol)
                                    ? LLVMBuildPtrToInt(e->builder, value, e->word, "")
                                    : LLVMBuildSExt(e->builder, value, e->word, "");
}

static LLVMValueRef emit_step(Emitter *e, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
    if (!a)
        return b;
    if (!e->is_in_guard)
        return LLVMBuildBinOp(e->builder, opcode, a, b, "");
    const char *name = opcode == LLVMAdd ? "llvm.sadd.with.overflow" : "llvm.smul.with.overflow";
    LLVMValueRef pair = call_intrinsic(e, name, &e->word, 1, (LLVMValueRef[]){a, b}, 2);
    LLVMValueRef overflows = LLVMBuildExtractValue(e->builder, pair, 1, "");
    e->overflows = e->overflows ? LLVMBuildOr(e->builder, e->overflows, overflows, "") : overflows;
    return LLVMBuildExtractValue(e->builder, pair, 0, "");
}

LLVMValueRef emit_polynomial(Emitter *e, Polynomial a) {
    LLVMValueRef sum = NULL;
    vec_each_reversed (term, a.terms) {
        LLVMValueRef product = NULL;
        for (unsigned i = 0; i < term.degree; i++)
            product = emit_step(e, LLVMMul, product, emit_symbol(e, term.symbols[i]));
        if (!product || term.coefficient != 1)
            product = emit_step(e, LLVMMul, product, word(e, term.coefficient));
        sum = emit_step(e, LLVMAdd, sum, product);
    }
    return sum ?: word(e, 0);
}

LLVMValueRef emit_row(Emitter *e, unsigned rows_symbol, LLVMValueRef row) {
    const Meaning *rows = meaning_of(e->model, rows_symbol);
    LLVMValueRef entry =
        emit_bytes_past(e, emit_pointer(e, rows->dividend), emit_scaled(e, row, rows->divisor));
    LLVMValueRef load = LLVMBuildLoad2(e->builder, e->pointer, entry, "");
    LLVMSetAlignment(load, LLVMGetAlignment(rows->value));
    if (e->written_scopes)
        md_attach(load, md_kind(e->context, "noalias"), e->written_scopes);
    if (e->access_group)
        access_group_add(e->access_group, load);
    return load;
}

/* The constant is added last, so that LLVM sees neighbours as such. */
LLVMValueRef emit_pointer(Emitter *e, Polynomial a) {
    Model *model = e->model;
    vec_each (term, a.terms) {
        if (term.degree != 1 || term.coefficient != 1 || !is_pointer_symbol(model, term.symbols[0]))
            continue;
        int64_t constant = a.terms.items[0].degree == 0 ? a.terms.items[0].coefficient : 0;
        Polynomial offset =
            minus(model, a, shifted(model, polynomial_of_term(model, term), constant));
        const Meaning *meaning = meaning_of(model, term.symbols[0]);
        LLVMValueRef base;
        if (meaning->kind == SYMBOL_ROWS) {
            Polynomial row = slope_in(model, offset, term.symbols[0] + 1, &offset);
            base = emit_row(e, term.symbols[0], emit_polynomial(e, row));
        } else {
            base = emit_fixed(e, meaning->value);
        }
        LLVMValueRef pointer = emit_bytes_past(e, base, emit_polynomial(e, offset));
        return constant ? emit_bytes_past(e, pointer, word(e, constant)) : pointer;
    }
    return LLVMBuildIntToPtr(e->builder, emit_polynomial(e, a), e->pointer, "");
}
