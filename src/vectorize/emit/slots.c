#include "vectorize/emit/slots.h"

LLVMValueRef emit_combine(Emitter *e, Combiner combiner, LLVMValueRef a, LLVMValueRef b) {
    CombinerForm form = combiner_forms[combiner];
    if (!form.intrinsic)
        return BUILD(e, BinOp, op_table[form.op].opcode, a, b);
    LLVMTypeRef type = LLVMTypeOf(a);
    return emit_intrinsic(e, form.intrinsic, &type, 1, (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef load_part(Emitter *e, unsigned index, unsigned part) {
    return BUILD(e, Load2, vector_type(e, e->plan->carried.items[index].type),
                 e->slots[index].parts[part]);
}

LLVMValueRef *load_parts(Emitter *e, unsigned index) {
    LLVMValueRef *parts = NEW_ARRAY(e->plan->arena, LLVMValueRef, e->layout.parts);
    for (unsigned part = 0; part < e->layout.parts; part++)
        parts[part] = load_part(e, index, part);
    return parts;
}

LLVMValueRef emit_under_mask(Emitter *e, const Inst *inst, unsigned part, LLVMValueRef vector) {
    return inst->mask ? BUILD(e, Select, part_of(e, inst->mask, part), vector,
                              LLVMConstNull(LLVMTypeOf(vector)))
                      : vector;
}

LLVMValueRef emit_unless_repeated(Emitter *e, unsigned part, LLVMValueRef value,
                                  LLVMValueRef otherwise) {
    if (!e->leg.latest)
        return value;
    unsigned lanes = lanes_of(e->layout);
    unsigned bits = type_bits(e->plan, LLVMGetElementType(LLVMTypeOf(value)));
    LLVMTypeRef type = int_type(e->plan, lanes <= 128 && (bits == 8 || bits == 16) ? bits : 32);
    LLVMValueRef new = emit_umin(e, e->remaining, const_int(LLVMTypeOf(e->remaining), lanes));
    LLVMValueRef last_repeated =
        BUILD(e, Sub, const_int(type, lanes - 1), BUILD(e, Trunc, new, type));
    LLVMValueRef is_new =
        BUILD(e, ICmp, LLVMIntSGT, lane_steps(e, type, part, 1), emit_splat(e, last_repeated));
    return BUILD(e, Select, is_new, value, otherwise);
}
