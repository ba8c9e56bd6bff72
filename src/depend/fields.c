#include "depend/fields.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

enum { LARGEST = 1 << 20, MAX_DEPTH = 6 };

/* A number that is `rest` plus some multiple of `modulus`, with no wrapping. */
typedef struct {
    int64_t rest, modulus;
} Residue;

static const Residue ANY = {0, 1};

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? llabs(a) : common_divisor(b, a % b);
}

static Residue within_limits(Residue a) {
    return a.rest > -LARGEST && a.rest < LARGEST && a.modulus < LARGEST ? a : ANY;
}

static Residue sum_of(Residue a, Residue b) {
    return within_limits((Residue){a.rest + b.rest, common_divisor(a.modulus, b.modulus)});
}

static Residue product_of(Residue a, Residue b) {
    int64_t mixed = common_divisor(a.rest * b.modulus, b.rest * a.modulus);
    return within_limits((Residue){a.rest * b.rest, common_divisor(mixed, a.modulus * b.modulus)});
}

static Residue exactly(int64_t value) {
    return within_limits((Residue){value, 0});
}

/* Of an integer read as signed. */
static Residue residue_of(LLVMValueRef value, unsigned depth) {
    if (LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64)
        return exactly(LLVMConstIntGetSExtValue(value));
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : 0;
    if (depth == MAX_DEPTH)
        return ANY;
    if (opcode == LLVMSExt || (opcode == LLVMZExt && LLVMGetNNeg(value)))
        return residue_of(LLVMGetOperand(value, 0), depth + 1);
    bool is_arithmetic = opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMShl;
    if (is_arithmetic ? !LLVMGetNSW(value) : opcode != LLVMOr || !LLVMGetIsDisjoint(value))
        return ANY;
    Residue a = residue_of(LLVMGetOperand(value, 0), depth + 1);
    Residue b = residue_of(LLVMGetOperand(value, 1), depth + 1);
    if (opcode != LLVMShl)
        return opcode == LLVMMul ? product_of(a, b) : sum_of(a, b);
    return b.modulus == 0 && b.rest >= 0 && b.rest < 32 ? product_of(a, exactly(1LL << b.rest))
                                                        : ANY;
}

static Residue offset_of_element(LLVMTargetDataRef layout, LLVMValueRef gep) {
    Residue offset = {0, 0};
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            offset = sum_of(offset, exactly((int64_t)LLVMOffsetOfElement(layout, type, field)));
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
            return ANY;
        Residue size = exactly((int64_t)LLVMABISizeOfType(layout, type));
        offset = sum_of(offset, product_of(residue_of(index, 0), size));
    }
    return offset;
}

static bool is_small(LLVMValueRef index) {
    return LLVMIsAConstantInt(index) ||
           ((LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)) &&
            LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(index, 0))) <= 32);
}

/* Whether it is an element whose offset cannot wrap around. */
static bool is_exact_element(LLVMValueRef pointer) {
    if (!LLVMIsAGetElementPtrInst(pointer))
        return false;
    bool are_small = true;
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
        are_small &= is_small(LLVMGetOperand(pointer, i));
    return are_small || LLVMGEPGetNoWrapFlags(pointer) & LLVMGEPFlagNUSW;
}

typedef struct {
    LLVMValueRef array;
    Residue offset;
    int64_t bytes; /* 0 if not known */
} Field;

static Field field_of(LLVMValueRef access) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(ir_function_of(access)));
    LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
    Field field = {.array = pointer_of(access)};
    if (LLVMGetTypeKind(type) != LLVMScalableVectorTypeKind)
        field.bytes = (int64_t)LLVMStoreSizeOfType(layout, type);
    for (unsigned depth = 0; depth < MAX_DEPTH && is_exact_element(field.array); depth++) {
        field.offset = sum_of(field.offset, offset_of_element(layout, field.array));
        field.array = LLVMGetOperand(field.array, 0);
    }
    return field;
}

bool are_different_fields(const IrLoop *loop, LLVMValueRef a, LLVMValueRef b) {
    Field first = field_of(a), second = field_of(b);
    int64_t record = common_divisor(first.offset.modulus, second.offset.modulus);
    if (first.array != second.array || is_in(loop, first.array) || record == 0 || !first.bytes ||
        !second.bytes)
        return false;
    int64_t gap = ((second.offset.rest - first.offset.rest) % record + record) % record;
    return gap >= first.bytes && record - gap >= second.bytes;
}
