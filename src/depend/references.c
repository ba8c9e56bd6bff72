#include "depend/references.h"

#include "bridge/memory.h"
#include "depend/bounds.h"
#include "depend/scopes.h"
#include "depend/variables.h"

static void add(Nest *nest, LLVMValueRef inst, LLVMValueRef pointer, bool writes, int64_t bytes,
                ReferenceVec *references) {
    Scev *base = scev_pointer_base(nest->evolution, scev_of(nest->evolution, pointer));
    vec_push(nest->arena, references,
             (Reference){inst, pointer, innermost_around(nest, inst), writes, bytes, base,
                         .address.is_unknown = true});
}

bool add_references(Nest *nest, LLVMValueRef inst, ReferenceVec *references) {
    if (LLVMIsAMemIntrinsic(inst)) {
        LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(inst, 2));
        int64_t bytes = length ? LLVMConstIntGetSExtValue(length) : 0;
        if (!LLVMIsAMemSetInst(inst))
            add(nest, inst, LLVMGetOperand(inst, 1), false, bytes, references);
        add(nest, inst, LLVMGetOperand(inst, 0), true, bytes, references);
        return true;
    }
    if (!pointer_of(inst) || LLVMGetOrdering(inst) > LLVMAtomicOrderingUnordered)
        return false;
    bool writes = LLVMIsAStoreInst(inst);
    LLVMTypeRef type = LLVMTypeOf(writes ? LLVMGetOperand(inst, 0) : inst);
    bool is_scalable = LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind;
    add(nest, inst, pointer_of(inst), writes,
        is_scalable ? 0 : (int64_t)LLVMStoreSizeOfType(nest->layout, type), references);
    return true;
}

/* Returns whether it has found the bounds at all. */
static bool find_bounds(Nest *nest, Reference *reference, Bounds *bounds) {
    if (reference->bytes <= 0 || LLVMPointerSize(nest->layout) != 8)
        return false;
    reference->assumed = (PolynomialVec){0};
    *bounds =
        bounds_of_address(nest, reference->pointer, NULL, reference->loop, &reference->assumed);
    return true;
}

static void set_address(Nest *nest, Reference *reference, Bounds bounds) {
    reference->table = NULL;
    bool is_usable = !bounds.slack.is_unknown &&
                     poly_find_table(nest, bounds.low, &reference->table) &&
                     poly_find_table(nest, bounds.slack, &reference->table);
    vec_each (assumption, reference->assumed)
        is_usable &= poly_find_table(nest, assumption, &reference->table);
    reference->address = is_usable ? bounds.low : (Polynomial){.is_unknown = true};
    reference->slack = bounds.slack;
}

void find_address(Nest *nest, Reference *reference) {
    Bounds bounds;
    if (find_bounds(nest, reference, &bounds))
        set_address(nest, reference, bounds);
}

static bool is_choice(const Nest *nest, LLVMValueRef value) {
    IrLoop *loop = value && LLVMIsAInstruction(value) ? innermost_around(nest, value) : NULL;
    return loop &&
           (LLVMIsASelectInst(value) || (LLVMIsAPHINode(value) && !is_header_phi(loop, value)));
}

/* `reference` holds the offset from `pointer`. */
static bool add_alternatives(Nest *nest, Reference reference, LLVMValueRef pointer,
                             ReferenceVec *found, unsigned *budget) {
    reference.base = scev_pointer_base(nest->evolution, scev_of(nest->evolution, pointer));
    LLVMValueRef choice =
        is_choice(nest, scev_value(reference.base)) ? scev_value(reference.base) : NULL;
    PolynomialVec earlier = reference.assumed;
    reference.assumed = (PolynomialVec){0};
    vec_each (assumption, earlier)
        vec_push(nest->arena, &reference.assumed, assumption);
    Bounds more = bounds_of_address(nest, pointer, choice, reference.loop, &reference.assumed);
    set_address(nest, &reference,
                (Bounds){poly_add(nest, reference.address, more.low),
                         poly_add(nest, reference.slack, more.slack)});
    if (reference.address.is_unknown || reference.table || !spend(budget))
        return false;
    if (!choice)
        vec_push(nest->arena, found, reference);
    for (int i = LLVMIsASelectInst(choice) != NULL; choice && i < LLVMGetNumOperands(choice); i++)
        if (!add_alternatives(nest, reference, LLVMGetOperand(choice, i), found, budget))
            return false;
    return true;
}

ReferenceVec alternatives_of(Nest *nest, const Reference *reference) {
    enum { MAX_CHOICES = 8 };
    ReferenceVec found = {0};
    if (!reference->address.is_unknown || !reference->pointer || reference->bytes <= 0 ||
        LLVMPointerSize(nest->layout) != 8 || !is_choice(nest, scev_value(reference->base)))
        return found;
    Reference start = *reference;
    start.address = start.slack = (Polynomial){0};
    start.assumed = (PolynomialVec){0};
    return add_alternatives(nest, start, reference->pointer, &found, &(unsigned){MAX_CHOICES})
               ? found
               : (ReferenceVec){0};
}

const Reference *bounded_by_scans(Nest *nest, const Reference *reference) {
    if (!reference->table)
        return reference;
    Reference *bounded = map_get(&nest->bounded_references, reference);
    if (bounded)
        return bounded;
    bounded = NEW(nest->arena, Reference);
    map_put(nest->arena, &nest->bounded_references, reference, bounded);
    *bounded = *reference;
    Bounds bounds;
    if (find_bounds(nest, bounded, &bounds))
        set_address(nest, bounded, bounds_over_entries(nest, bounds, &bounded->assumed));
    return bounded;
}

bool may_alias(Nest *nest, const Reference *a, const Reference *b, TypeRule rule) {
    if (!a->pointer || !b->pointer)
        return true;
    bool has_types = rule == TRUST_TYPES || is_tagged_by_variable(a->origin);
    return pointers_may_overlap(nest->analyses, nest->function, a->pointer,
                                has_types ? a->origin : NULL, b->pointer,
                                has_types ? b->origin : NULL) &&
           !are_apart_by_scopes(nest, a->origin, b->origin);
}

bool share_inner_loop(const Nest *nest, const Reference *a, const Reference *b) {
    IrLoop *loop = innermost_around(nest, a->origin), *root = root_around(nest, loop);
    while (loop != root && ir_loop_parent(loop) != root)
        loop = ir_loop_parent(loop);
    return loop != root && is_in(loop, b->origin);
}
