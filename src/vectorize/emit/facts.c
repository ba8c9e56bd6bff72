/* Emit the assertions of -fweft-check-facts. */
#include "vectorize/emit/facts.h"

#include "vectorize/emit/lane_arrays.h"
#include "vectorize/legality/facts.h"

#include <string.h>

static const char *const fact_names[] = {
    [FACT_RANGE] = "a range",
    [FACT_LATE_RANGE] = "a range",
    [FACT_TRIPS] = "a bound on trips",
    [FACT_NO_WRAP] = "no wrapping",
    [FACT_CONTIGUITY] = "the place of each lane",
};

static void emit_checker_call(Emitter *e, const char *name, LLVMValueRef *arguments,
                              unsigned count) {
    LLVMTypeRef *types = NEW_ARRAY(e->plan->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(e->plan->context), types, count, false);
    LLVMValueRef checker =
        LLVMGetOrInsertFunction(LLVMGetGlobalParent(e->plan->function), name, strlen(name), type);
    BUILD(e, Call2, type, checker, arguments, count);
}

/* LLVM may believe the same fact, and would then drop the test. */
static LLVMValueRef emit_hidden_bound(Emitter *e, const Inst *bound) {
    LLVMValueRef wide =
        BUILD(e, SExtOrBitCast, emit_element(e, part_of(e, bound, 0), 0), int_type(e->plan, 64));
    return emit_splat(e, BUILD(e, TruncOrBitCast, build_opaque(e->builder, wide), bound->type));
}

static void emit_assert(Emitter *e, const Inst *fact) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef *wrong = new_parts(e, fact);
    LLVMValueRef least = emit_hidden_bound(e, operand(fact, 1)),
                 greatest = emit_hidden_bound(e, operand(fact, 2));
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef value = BUILD(e, Freeze, part_of(e, operand(fact, 0), part));
        wrong[part] = BUILD(e, Or, BUILD(e, ICmp, LLVMIntSLT, value, least),
                            BUILD(e, ICmp, LLVMIntSGT, value, greatest));
        if (fact->mask)
            wrong[part] = BUILD(e, And, wrong[part], part_of(e, fact->mask, part));
    }
    LLVMBasicBlockRef failed = emit_block(e, "weft.false.fact");
    emit_go_on_if(e, BUILD(e, Not, emit_any(e, fact)), failed);
    LLVMBasicBlockRef rest = LLVMGetInsertBlock(builder);
    LLVMPositionBuilderAtEnd(builder, failed);
    LLVMValueRef name = LLVMBuildGlobalString(builder, fact_names[fact->detail], "weft.fact");
    emit_checker_call(e, "weft_fact_is_false", &name, 1);
    LLVMBuildUnreachable(builder);
    LLVMPositionBuilderAtEnd(builder, rest);
}

/* A lane that is off has a null address. */
static void emit_touch(Emitter *e, const Inst *touch) {
    const Inst *address = operand(touch, 0);
    LLVMValueRef *addresses = new_parts(e, touch);
    LLVMValueRef array = emit_lane_array(e, address->type);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        addresses[part] = part_of(e, address, part);
        if (touch->mask)
            addresses[part] = BUILD(e, Select, part_of(e, touch->mask, part), addresses[part],
                                    LLVMConstNull(vector_type(e, address->type)));
        int64_t offset = (int64_t)part * e->layout.width * type_bytes(e->plan, address->type);
        LLVMSetAlignment(
            LLVMBuildStore(e->builder, addresses[part], emit_offset_by(e, array, offset)), 1);
    }
    LLVMValueRef arguments[] = {array, const_i32(e, lanes_of(e->layout)),
                                const_i32(e, touch->detail)};
    emit_checker_call(e, "weft_fact_touch", arguments, COUNT_OF(arguments));
}

void emit_fact(Emitter *e, const Inst *inst) {
    if (inst->op == OP_ASSERT)
        emit_assert(e, inst);
    else
        emit_touch(e, inst);
}
