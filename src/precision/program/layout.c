#include "precision/program/layout.h"

int64_t size_of(const Program *program, LLVMTypeRef type) {
    return (int64_t)LLVMABISizeOfType(program->layout, type);
}

bool is_array_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
           LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static bool is_struct_type(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

unsigned element_count(LLVMTypeRef aggregate) {
    if (is_struct_type(aggregate))
        return LLVMCountStructElementTypes(aggregate);
    if (LLVMGetTypeKind(aggregate) == LLVMVectorTypeKind)
        return LLVMGetVectorSize(aggregate);
    return is_array_type(aggregate) ? (unsigned)LLVMGetArrayLength2(aggregate) : 0;
}

int64_t element_offset(const Program *program, LLVMTypeRef aggregate, unsigned index) {
    if (is_struct_type(aggregate))
        return (int64_t)LLVMOffsetOfElement(program->layout, aggregate, index);
    return index * size_of(program, LLVMGetElementType(aggregate));
}

static LLVMTypeRef without_arrays(LLVMTypeRef type) {
    while (is_array_type(type))
        type = LLVMGetElementType(type);
    return type;
}

/* Clang gives a partly initialized array a type such as <{ float, float, [98 x float] }>. */
static LLVMTypeRef as_declared(Program *program, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType2(as_declared(program, LLVMGetElementType(type)),
                              LLVMGetArrayLength2(type));
    unsigned count = is_struct_type(type) ? element_count(type) : 0;
    if (count == 0 || !LLVMIsLiteralStruct(type))
        return type;
    LLVMTypeRef *members = NEW_ARRAY(program->arena, LLVMTypeRef, count);
    bool is_array = LLVMIsPackedStruct(type);
    for (unsigned i = 0; i < count; i++) {
        members[i] = as_declared(program, LLVMStructGetTypeAtIndex(type, i));
        is_array &= without_arrays(members[i]) == without_arrays(members[0]);
    }
    LLVMTypeRef element = without_arrays(members[0]);
    if (is_array && size_of(program, element) > 0)
        return LLVMArrayType2(element,
                              (uint64_t)(size_of(program, type) / size_of(program, element)));
    return LLVMStructTypeInContext(program->context, members, count, LLVMIsPackedStruct(type));
}

static void add_cells(Program *program, Object *object, LLVMTypeRef type, int64_t offset) {
    type = without_arrays(type);
    if (is_struct_type(type)) {
        for (unsigned i = 0; i < element_count(type); i++)
            add_cells(program, object, LLVMStructGetTypeAtIndex(type, i),
                      offset + element_offset(program, type, i));
        return;
    }
    Cell *cell = NEW(program->arena, Cell);
    *cell = (Cell){.object = object, .offset = offset, .type = type, .id = program->cells.count};
    cell->escape = object->escape;
    cell->storage = NEW(program->arena, Storage);
    vec_push(program->arena, &cell->storage->cells, cell);
    vec_push(program->arena, &object->cells, cell);
    vec_push(program->arena, &program->cells, cell);
}

void set_object_type(Program *program, Object *object, LLVMTypeRef type) {
    if (!LLVMTypeIsSized(type) || size_of(program, without_arrays(type)) == 0)
        type = LLVMInt8TypeInContext(program->context);
    object->type = without_arrays(as_declared(program, type));
    add_cells(program, object, object->type, 0);
}

/* One step of the way from an object's type down to the scalar that holds a byte. */
typedef struct {
    LLVMTypeRef type;
    int64_t start, rest; /* where the type is, with every index zero; where the byte is in it */
} Descent;

static bool has_flexible_array(LLVMTypeRef type) {
    unsigned count = is_struct_type(type) ? element_count(type) : 0;
    LLVMTypeRef last = count > 0 ? LLVMStructGetTypeAtIndex(type, count - 1) : NULL;
    return last && is_array_type(last) && element_count(last) == 0;
}

static Descent begin_descent(const Program *program, const Object *object, int64_t offset) {
    int64_t size = size_of(program, object->type);
    if (offset < 0 || !has_flexible_array(object->type))
        offset = (offset % size + size) % size;
    return (Descent){object->type, 0, offset};
}

static bool descend(const Program *program, Descent *at) {
    if (is_array_type(at->type)) {
        /* Padding may follow the array. */
        if (element_count(at->type) > 0 && at->rest >= size_of(program, at->type))
            return false;
        at->type = LLVMGetElementType(at->type);
        at->rest %= size_of(program, at->type) ?: 1;
        return true;
    }
    if (!is_struct_type(at->type) || element_count(at->type) == 0)
        return false;
    unsigned field = element_count(at->type) - 1;
    if (at->rest < element_offset(program, at->type, field))
        field = LLVMElementAtOffset(program->layout, at->type, (unsigned long long)at->rest);
    int64_t offset = element_offset(program, at->type, field);
    *at =
        (Descent){LLVMStructGetTypeAtIndex(at->type, field), at->start + offset, at->rest - offset};
    return true;
}

static Descent scalar_around(const Program *program, const Object *object, int64_t offset) {
    Descent at = begin_descent(program, object, offset);
    while (descend(program, &at)) {
    }
    return at;
}

int64_t first_element_offset(const Program *program, const Object *object, int64_t offset) {
    Descent at = scalar_around(program, object, offset);
    return at.start + at.rest;
}

Cell *cell_at(const Program *program, const Object *object, int64_t offset, int64_t *within) {
    Descent at = scalar_around(program, object, offset);
    *within = at.rest;
    vec_each (cell, object->cells)
        if (cell->offset == at.start && cell->type == at.type)
            return at.rest < size_of(program, at.type) ? cell : NULL;
    return NULL;
}

bool walks_array(const Program *program, const Object *object, int64_t offset, int64_t stride) {
    if (stride != 0 && stride % size_of(program, object->type) == 0 &&
        !has_flexible_array(object->type))
        return true;
    Descent at = begin_descent(program, object, offset);
    do {
        if (is_array_type(at.type) &&
            stride % (size_of(program, without_arrays(at.type)) ?: 1) == 0)
            return true;
    } while (descend(program, &at));
    return false;
}

TypeVec types_at(const Program *program, const Object *object, int64_t offset) {
    TypeVec types = {0};
    Descent at = begin_descent(program, object, offset);
    do {
        if (at.rest == 0 && !is_array_type(at.type))
            vec_push(program->arena, &types, at.type);
    } while (descend(program, &at));
    return types;
}

void visit_constant(const Program *program, LLVMValueRef constant, int64_t offset,
                    ConstantVisitor *visit, void *context) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (element_count(type) == 0 || LLVMIsNull(constant) || LLVMIsUndef(constant)) {
        visit(context, constant, offset);
        return;
    }
    for (unsigned i = 0; i < element_count(type); i++)
        visit_constant(program, LLVMGetAggregateElement(constant, i),
                       offset + element_offset(program, type, i), visit, context);
}

double object_size(const Program *program, const Object *object) {
    LLVMValueRef slot = object->allocation ? LLVMIsAAllocaInst(object->allocation->ir) : NULL;
    if (slot && LLVMIsAConstantInt(LLVMGetOperand(slot, 0)))
        return (double)size_of(program, LLVMGetAllocatedType(slot)) *
               (double)LLVMConstIntGetZExtValue(LLVMGetOperand(slot, 0));
    return object->global && LLVMGetInitializer(object->global)
               ? (double)size_of(program, LLVMGlobalGetValueType(object->global))
               : INFINITY;
}
