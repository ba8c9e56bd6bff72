/* Convert the initializers of global variables. */
#include "bridge/modules.h"
#include "precision/convert/conversion.h"
#include "precision/program/layout.h"

static LLVMValueRef converted(Program *program, const Object *object, LLVMValueRef constant,
                              int64_t offset) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    unsigned count = element_count(type);
    if (count == 0) {
        int64_t within;
        const Cell *cell = is_real_type(type) ? cell_at(program, object, offset, &within) : NULL;
        if (!cell || !is_fixed(cell->storage->format))
            return constant;
        LLVMBool loses_bits;
        double number =
            LLVMIsAConstantFP(constant) ? LLVMConstRealGetDouble(constant, &loses_bits) : 0;
        unsigned bits = slot_bits(cell);
        return fixed_constant(LLVMIntTypeInContext(program->context, bits), number,
                              cell->storage->format);
    }

    LLVMValueRef first = converted(program, object, LLVMGetAggregateElement(constant, 0), offset);
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMIsNull(constant))
        return LLVMConstNull(LLVMArrayType2(LLVMTypeOf(first), count));
    LLVMValueRef *parts = NEW_ARRAY(program->arena, LLVMValueRef, count);
    bool is_same = true;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef part = LLVMGetAggregateElement(constant, i);
        parts[i] =
            i == 0 ? first
                   : converted(program, object, part, offset + element_offset(program, type, i));
        is_same &= parts[i] == part;
    }
    if (is_same)
        return constant;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMConstStructInContext(program->context, parts, count, LLVMIsPackedStruct(type));
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind
               ? LLVMConstArray2(LLVMTypeOf(first), parts, count)
               : LLVMConstVector(parts, count);
}

void convert_initializers(Program *program) {
    vec_each (object, program->objects) {
        bool has_fixed_cell = false;
        vec_each (cell, object->cells)
            has_fixed_cell |= is_fixed(cell->storage->format);
        if (has_fixed_cell && object->global)
            ir_replace_initializer(
                object->global, converted(program, object, LLVMGetInitializer(object->global), 0));
    }
}
