/* Make a version of a loop for when its factors fit a short.
 *
 *                                                  if (gain fits a short):
 *     out[i] = in[i] * gain >> 15          =>          out[i] = in[i] * (short)gain >> 15
 *
 * A gain or a zero point is passed as an `int`, but is nearly always small. Only then can its
 * products be had from the instructions for shorts. */
#include "vectorize/expose/editing.h"

typedef struct {
    LLVMValueRef user;
    unsigned operand;
    unsigned bits; /* that it must fit in */
} Parameter;

typedef VEC(Parameter) ParameterVec;

static bool fits(const Edit *edit, LLVMValueRef value, unsigned bits) {
    int64_t least, greatest, most = (INT64_C(1) << (bits - 1)) - 1;
    return scev_signed_range(edit->evolution, scev_of(edit->evolution, value), &least, &greatest) &&
           least >= -most - 1 && greatest <= most;
}

/* Whether a factor fits a short, once what this adds to `found` does. */
static bool read_factor(const Edit *edit, LLVMValueRef product, unsigned index,
                        ParameterVec *found) {
    enum { BYTE_BITS = 9, OFFSET_BITS = 15 };
    LLVMValueRef factor = LLVMGetOperand(product, index);
    if (fits(edit, factor, 16))
        return true;
    if (!is_in(edit->loop, factor)) {
        vec_push(edit->arena, found, (Parameter){product, index, 16});
        return !LLVMIsAConstant(factor);
    }
    for (unsigned i = 0;
         (ir_has_opcode(factor, LLVMAdd) || ir_has_opcode(factor, LLVMSub)) && i < 2; i++) {
        LLVMValueRef offset = LLVMGetOperand(factor, i);
        if (is_in(edit->loop, offset) || LLVMIsAConstant(offset) ||
            !fits(edit, LLVMGetOperand(factor, !i), BYTE_BITS))
            continue;
        vec_push(edit->arena, found, (Parameter){factor, i, OFFSET_BITS});
        return true;
    }
    return false;
}

/* Other products gain nothing by being narrow. */
static bool is_scaled_or_summed(const Edit *edit, LLVMValueRef value) {
    enum { MOST_STEPS = 4 };
    for (unsigned step = 0; value && step < MOST_STEPS; step++) {
        each_ir_use (use, value)
            if (is_header_phi(edit->loop, LLVMGetUser(use)))
                return true;
        value = ir_only_user(value);
        if (ir_has_opcode(value, LLVMAShr) || ir_has_opcode(value, LLVMLShr))
            return true;
        if (!ir_has_opcode(value, LLVMAdd) && !ir_has_opcode(value, LLVMSExt))
            return false;
    }
    return false;
}

static ParameterVec find_parameters(const Edit *edit) {
    ParameterVec found = {0};
    vec_each (inst, edit->insts) {
        if (!ir_has_opcode(inst, LLVMMul) || !type_is_integer(LLVMTypeOf(inst)) ||
            LLVMGetIntTypeWidth(LLVMTypeOf(inst)) < 32 || !is_scaled_or_summed(edit, inst))
            continue;
        unsigned known = found.count;
        if (!read_factor(edit, inst, 0, &found) || !read_factor(edit, inst, 1, &found))
            found.count = known;
    }
    return found;
}

bool has_wide_parameters(Arena *arena, Analyses *analyses, IrLoop *loop) {
    Edit edit = look_at_loop(arena, analyses, loop);
    return find_parameters(&edit).count > 0;
}

LLVMBasicBlockRef narrow_parameters(Arena *arena, Analyses *analyses, IrLoop *loop,
                                    bool has_rival) {
    (void)has_rival;
    Edit edit = look_at_loop(arena, analyses, loop);
    ParameterVec parameters = find_parameters(&edit);
    start_editing(&edit);
    LLVMBuilderRef builder = edit.builder;
    LLVMContextRef context = ir_context(LLVMBasicBlockAsValue(edit.header));
    LLVMValueRef is_large = LLVMConstNull(LLVMInt1TypeInContext(context));
    ValueVec narrowed = {0};
    vec_each (parameter, parameters) {
        LLVMValueRef wide =
            LLVMBuildFreeze(builder, LLVMGetOperand(parameter.user, parameter.operand), "");
        LLVMValueRef low =
            LLVMBuildTrunc(builder, wide, LLVMIntTypeInContext(context, parameter.bits), "");
        vec_push(arena, &narrowed, LLVMBuildSExt(builder, low, LLVMTypeOf(wide), ""));
        is_large = LLVMBuildOr(
            builder, LLVMBuildICmp(builder, LLVMIntNE, vec_last(narrowed), wide, ""), is_large, "");
    }
    set_copy_apart(&edit, is_large, "if a factor is too large for 16 bits");
    vec_each (parameter, parameters)
        LLVMSetOperand(parameter.user, parameter.operand, narrowed.items[parameter_index]);
    return finish_editing(&edit);
}
