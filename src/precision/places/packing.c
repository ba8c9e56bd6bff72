/* Find the memory that can shrink when its reals get shorter formats.
 *
 * An object that holds reals of one type and nothing else keeps its shape if every offset and size
 * in it is divided by one number. That takes seeing all the arithmetic on its addresses, and doing
 * the same to every object that one of those addresses may point into instead. */
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/modules.h"
#include "precision/places/places.h"
#include "precision/program/layout.h"

typedef struct {
    Program *program;
    Family **family_of; /* by object */
} Packer;

static void unite(Packer *packer, const Object *a, const Object *b) {
    Family *kept = packer->family_of[a->id], *gone = packer->family_of[b->id];
    if (kept == gone)
        return;
    if (kept->objects.count < gone->objects.count) {
        unite(packer, b, a);
        return;
    }
    kept->can_pack &= gone->can_pack;
    vec_each (object, gone->objects) {
        packer->family_of[object->id] = kept;
        vec_push(packer->program->arena, &kept->objects, object);
    }
}

static void unite_places(Packer *packer, PlaceVec ours, PlaceVec theirs) {
    vec_each (place, theirs)
        if (ours.count > 0)
            unite(packer, ours.items[0].object, place.object);
}

static bool is_made_of(LLVMTypeRef type, LLVMTypeRef real) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return is_made_of(LLVMGetElementType(type), real);
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind, is = element_count(type) > 0;
    for (unsigned i = 0; is_struct && i < element_count(type); i++)
        is &= is_made_of(LLVMStructGetTypeAtIndex(type, i), real);
    return is_struct ? is : type == real;
}

static LLVMTypeRef real_in(const Object *object) {
    return object->cells.count > 0 ? object->cells.items[0]->type : NULL;
}

static bool can_shrink(const Object *object) {
    if (!real_in(object) || !is_real_type(real_in(object)) || object->escape || object->is_reduced)
        return false;
    if (object->global)
        return is_made_of(LLVMGlobalGetValueType(object->global), real_in(object));
    LLVMValueRef allocation = object->allocation->ir;
    return is_made_of(object->type, real_in(object)) &&
           (LLVMIsAAllocaInst(allocation)
                ? is_made_of(LLVMGetAllocatedType(allocation), real_in(object))
                : is_one_of(callee_name(allocation), "malloc calloc"));
}

/* As C++ says of a reference. */
static bool has_promised_size(const Program *program, LLVMValueRef pointer) {
    static const char *const promises[] = {"align", "dereferenceable", "dereferenceable_or_null",
                                           "sret", "byval"};
    LLVMValueRef function = LLVMIsAArgument(pointer) ? LLVMGetParamParent(pointer) : NULL;
    unsigned index = 0;
    while (function && LLVMGetParam(function, index++) != pointer)
        continue;
    for (unsigned i = 0; i < COUNT_OF(promises); i++) {
        unsigned kind = ir_attribute_kind(promises[i]);
        if (function ? LLVMGetEnumAttributeAtIndex(function, index, kind) != NULL
                     : LLVMIsACallInst(pointer) &&
                           LLVMGetCallSiteEnumAttribute(pointer, LLVMAttributeReturnIndex, kind))
            return true;
    }
    unsigned align = md_kind(program->context, "align");
    return LLVMIsALoadInst(pointer) && LLVMGetMetadata(pointer, align);
}

static bool can_follow(const Node *user) {
    switch (user->op) {
    case OP_LOAD:
    case OP_STORE:
        return (LLVMIsALoadInst(user->ir) || LLVMIsAStoreInst(user->ir)) && !LLVMIsAtomic(user->ir);
    case OP_COPY_MEMORY:
    case OP_FILL:
        return LLVMIsACallInst(user->ir);
    case OP_INERT:
        return is_one_of(callee_name(user->ir), "llvm.lifetime.* free");
    default:
        return user->op != OP_OPAQUE && user->op != OP_ALLOCATE;
    }
}

static bool allows_packing(const Program *program, const Node *pointer, LLVMTypeRef real) {
    bool allows = is_pointer_type(pointer->type) && !has_promised_size(program, pointer->ir);
    vec_each (place, pointer->places)
        allows &= real_in(place.object) == real;
    vec_each (user, pointer->users)
        allows &= can_follow(user);
    IrValueVec users = pointer->block ? users_of(program->arena, pointer->ir) : (IrValueVec){0};
    vec_each (user, users)
        allows &= !LLVMIsAPtrToIntInst(user);
    return allows &&
           (pointer->op != OP_OFFSET || is_made_of(LLVMGetGEPSourceElementType(pointer->ir), real));
}

static void refuse_inner_address(void *context, LLVMValueRef part, int64_t place) {
    Packer *packer = context;
    int64_t offset = 0;
    (void)place;
    if (is_pointer_type(LLVMTypeOf(part)))
        part = ir_strip_offset(part, packer->program->module, &offset);
    const Object *object = map_get(&packer->program->object_of_global, part);
    if (object && offset != 0)
        packer->family_of[object->id]->can_pack = false;
}

FamilyVec find_families(Program *program) {
    Packer packer = {program, NEW_ARRAY(program->arena, Family *, program->objects.count)};
    vec_each (object, program->objects) {
        Family *family = packer.family_of[object->id] = NEW(program->arena, Family);
        family->can_pack = can_shrink(object);
        vec_push(program->arena, &family->objects, object);
    }
    vec_each (object, program->objects)
        if (object->global && LLVMGetInitializer(object->global))
            visit_constant(program, LLVMGetInitializer(object->global), 0, refuse_inner_address,
                           &packer);
    vec_each (cell, program->cells)
        if (is_real_type(cell->type))
            unite(&packer, cell->object, cell->storage->cells.items[0]->object);
    vec_each (node, program->nodes) {
        unite_places(&packer, node->places, node->places);
        if (node->op == OP_COPY_MEMORY)
            unite_places(&packer, operand(node, 0)->places, operand(node, 1)->places);
        const Object *first = node->places.count > 0 ? node->places.items[0].object : NULL;
        if (first && packer.family_of[first->id]->can_pack)
            packer.family_of[first->id]->can_pack = allows_packing(program, node, real_in(first));
    }
    FamilyVec families = {0};
    vec_each (object, program->objects)
        if (packer.family_of[object->id]->objects.items[0] == object)
            vec_push(program->arena, &families, packer.family_of[object->id]);
    return families;
}
