#include "predict/operands.h"

#include "bridge/ir.h"
#include "bridge/names.h"

#include <math.h>

LLVMValueRef without_casts(LLVMValueRef value) {
    for (unsigned steps = 0; steps < DEPTH_LIMIT; steps++)
        if (LLVMIsACastInst(value) || LLVMIsAFreezeInst(value) || LLVMIsAExtractValueInst(value))
            value = LLVMGetOperand(value, 0);
    return value;
}

LLVMValueRef input_of(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || LLVMGetNumOperands(value) == 0)
        return NULL;
    LLVMValueRef first = LLVMGetOperand(value, 0);
    if (LLVMIsALoadInst(value))
        return without_offsets(first);
    if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAConstant(first))
        first = LLVMGetOperand(value, LLVMGetNumOperands(value) - 1);
    return without_casts(first);
}

bool integer_of(LLVMValueRef value, int64_t *number) {
    *number = 0;
    if (!value || !LLVMIsAConstantInt(value))
        return value && LLVMIsAConstantPointerNull(value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 64)
        return false;
    *number = LLVMGetIntTypeWidth(type) == 1 ? !LLVMIsNull(value) : LLVMConstIntGetSExtValue(value);
    return true;
}

float constant_feature(LLVMValueRef value) {
    int64_t integer;
    LLVMBool is_rounded;
    double number;
    if (integer_of(value, &integer))
        number = (double)integer;
    else if (value && LLVMIsAConstantFP(value))
        number = trunc(LLVMConstRealGetDouble(value, &is_rounded));
    else
        return NO_CONSTANT;
    return (float)fmax(-CONSTANT_LIMIT, fmin(number, CONSTANT_LIMIT));
}

unsigned type_code(Survey *survey, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return 0;
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return 1 + (bits > 1) + (bits > 8) + (bits > 16) + (bits > 32);
    }
    case LLVMPointerTypeKind:
        return 6;
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return 7;
    default: {
        char *name = LLVMPrintTypeToString(type);
        note_unknown(survey, "type", name);
        LLVMDisposeMessage(name);
        return 8;
    }
    }
}

static BlockFacts *home_of(const Survey *survey, LLVMValueRef inst) {
    return block_facts(survey, LLVMGetInstructionParent(inst));
}

static bool has_variable_index(LLVMValueRef address) {
    for (unsigned steps = 0; steps < DEPTH_LIMIT && LLVMIsAGetElementPtrInst(address); steps++) {
        for (int i = 1; i < LLVMGetNumOperands(address); i++)
            if (!LLVMIsAConstant(LLVMGetOperand(address, i)))
                return true;
        address = LLVMGetOperand(address, 0);
    }
    return false;
}

static Origin origin_of_load(LLVMValueRef address) {
    LLVMValueRef base = without_offsets(address);
    if (has_variable_index(address))
        return LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) ? ORIGIN_LOAD_TABLE
                                                                         : ORIGIN_LOAD_ELEMENT;
    if (LLVMIsAGlobalVariable(base))
        return ORIGIN_LOAD_GLOBAL;
    if (LLVMIsAAllocaInst(base))
        return ORIGIN_LOAD_LOCAL;
    return base == address ? ORIGIN_LOAD_POINTEE : ORIGIN_LOAD_FIELD;
}

static Origin origin_of(Survey *survey, LLVMValueRef value) {
    static const Origin by_opcode[] = {
        [LLVMAlloca] = ORIGIN_ADDRESS, [LLVMInvoke] = ORIGIN_CALL,
        [LLVMSelect] = ORIGIN_SELECT,  [LLVMGetElementPtr] = ORIGIN_OFFSET,
        [LLVMAdd] = ORIGIN_ADD,        [LLVMFAdd] = ORIGIN_ADD,
        [LLVMSub] = ORIGIN_SUBTRACT,   [LLVMFSub] = ORIGIN_SUBTRACT,
        [LLVMFNeg] = ORIGIN_SUBTRACT,  [LLVMMul] = ORIGIN_MULTIPLY,
        [LLVMFMul] = ORIGIN_MULTIPLY,  [LLVMUDiv] = ORIGIN_MULTIPLY,
        [LLVMSDiv] = ORIGIN_MULTIPLY,  [LLVMFDiv] = ORIGIN_MULTIPLY,
        [LLVMShl] = ORIGIN_SHIFT,      [LLVMLShr] = ORIGIN_SHIFT,
        [LLVMAShr] = ORIGIN_SHIFT,     [LLVMOr] = ORIGIN_OR,
        [LLVMXor] = ORIGIN_OR,         [LLVMAnd] = ORIGIN_MASK,
        [LLVMURem] = ORIGIN_REMAINDER, [LLVMSRem] = ORIGIN_REMAINDER,
        [LLVMICmp] = ORIGIN_COMPARE,   [LLVMFCmp] = ORIGIN_COMPARE,
    };
    if (!value)
        return ORIGIN_NONE;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (!opcode && LLVMIsAArgument(value))
        return ORIGIN_ARGUMENT;
    if (!opcode)
        return LLVMIsAGlobalValue(without_offsets(value)) ? ORIGIN_ADDRESS : ORIGIN_CONSTANT;
    if (opcode == LLVMLoad)
        return origin_of_load(LLVMGetOperand(value, 0));
    if (opcode == LLVMPHI)
        return heads_loop(home_of(survey, value)) ? ORIGIN_LOOP_CARRIED : ORIGIN_JOIN;
    if (opcode == LLVMCall)
        return LLVMIsAIntrinsicInst(value) ? ORIGIN_INTRINSIC : ORIGIN_CALL;
    if (opcode < COUNT_OF(by_opcode) && by_opcode[opcode])
        return by_opcode[opcode];
    note_unknown(survey, "origin", ir_opcode_name(value));
    return ORIGIN_UNKNOWN;
}

/* What `next` adds to `value`; 0 if it is no step. An unknown amount counts as a large one. */
static int step_between(LLVMValueRef value, LLVMValueRef next) {
    enum { LARGE = 100 };
    next = without_casts(next);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
    bool is_step = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr;
    if (!is_step || LLVMGetNumOperands(next) != 2)
        return 0;
    LLVMValueRef first = without_casts(LLVMGetOperand(next, 0)), amount = LLVMGetOperand(next, 1);
    if (first != value && (opcode != LLVMAdd || amount != value))
        return 0;
    int64_t step;
    if (!integer_of(amount, &step))
        step = LARGE;
    return (int)fmax(-LARGE, fmin(LARGE, (double)step)) * (opcode == LLVMSub ? -1 : 1);
}

/* The step of a counter, in a register or in memory, or of a value a constant away from one. */
static int step_of(Survey *survey, LLVMValueRef value) {
    for (unsigned i = 0; i < 2; i++)
        if (input_of(value) && step_between(input_of(value), value))
            value = input_of(value);
    if (LLVMIsAPHINode(value)) {
        for (unsigned i = 0; i < LLVMCountIncoming(value) && i < SEARCH_LIMIT; i++)
            if (step_between(value, LLVMGetIncomingValue(value, i)))
                return step_between(value, LLVMGetIncomingValue(value, i));
    } else if (LLVMIsALoadInst(value)) {
        Place *place = memory_place(survey, value);
        for (unsigned i = 0; i < place->local_stores.count && i < SEARCH_LIMIT; i++) {
            LLVMValueRef stored = LLVMGetOperand(place->local_stores.items[i], 0);
            LLVMValueRef old = input_of(stored);
            if (old && LLVMIsALoadInst(old) && memory_place(survey, old) == place &&
                step_between(old, stored))
                return step_between(old, stored);
        }
    }
    return 0;
}

static bool is_stored_in(Survey *survey, LLVMValueRef load, const LoopFacts *loop) {
    Place *place = memory_place(survey, load);
    vec_each (store, place->local_stores)
        if (store_index == SEARCH_LIMIT || lies_in_loop(home_of(survey, store), loop))
            return true;
    return false;
}

Variation variation_of(Survey *survey, LLVMValueRef value, const LoopFacts *loop, unsigned depth) {
    if (!value || LLVMIsAConstant(value))
        return CONSTANT;
    if (!LLVMIsAInstruction(value) || !loop || !lies_in_loop(home_of(survey, value), loop))
        return FIXED;
    bool is_load = LLVMIsALoadInst(value);
    bool is_opaque = LLVMIsAPHINode(value) || (is_call_site(value) && !LLVMIsAIntrinsicInst(value));
    if (depth == DEPTH_LIMIT + 2 || is_opaque || (is_load && is_stored_in(survey, value, loop)))
        return depth == 0 && step_of(survey, value) ? COUNTER : CHANGING;

    Variation most = is_load ? STEADY : FIXED;
    for (int i = 0; i < LLVMGetNumOperands(value) && most < CHANGING; i++) {
        Variation part = variation_of(survey, LLVMGetOperand(value, i), loop, depth + 1);
        most = part > most ? part : most;
    }
    return most == CHANGING && depth == 0 && !is_load && step_of(survey, value) ? COUNTER : most;
}

OperandFeatures describe_operand(Survey *survey, LLVMValueRef value, const LoopFacts *loop) {
    if (!value)
        return (OperandFeatures){0};
    OperandFeatures features = {
        .origin = origin_of(survey, value),
        .inner_origin = origin_of(survey, input_of(value)),
        .type = type_code(survey, LLVMTypeOf(value)),
        .callee = call_kind(survey->arena, &survey->callees, value),
        .variation = variation_of(survey, value, loop, 0),
        .step = step_of(survey, value),
        .uses = limited_use_count(value),
    };
    LLVMValueRef load = LLVMIsABinaryOperator(value) ? input_of(value) : value;
    const Place *place = memory_place(survey, load);
    if (place) {
        features.local_stores = place->local_stores.count;
        features.module_stores = place->stores;
        features.constant_stores =
            place->stores ? 1000ULL * place->constant_stores / place->stores : 0;
        features.module_loads = place->loads;
    }
    return features;
}
