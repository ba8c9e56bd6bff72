#include "nest/model/model.h"

bool refuse_nest(Model *model, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    model->refusal = model->refusal ?: arena_vformat(model->arena, format, arguments);
    va_end(arguments);
    return false;
}

SourceLoop *loop_at_depth(SourceLoop *inner, unsigned depth) {
    while (inner && inner->depth > depth)
        inner = inner->parent;
    return inner;
}

bool encloses(SourceLoop *outer, SourceLoop *inner) {
    return !outer || loop_at_depth(inner, outer->depth) == outer;
}

SourceLoop *common_loop(SourceLoop *a, SourceLoop *b) {
    while (!encloses(a, b))
        a = a->parent;
    return a;
}

bool place_dominates(const Place *above, const Place *below) {
    while (below && below != above)
        below = below->dominator;
    return below;
}

Array *add_array(Model *model) {
    Array *array = NEW(model->arena, Array);
    array->number = model->arrays.count;
    vec_push(model->arena, &model->arrays, array);
    return array;
}

void subscript_temporary(Model *model, Array *array) {
    PolynomialVec subscripts = {0};
    vec_each (loop, array->expanded)
        vec_push(model->arena, &subscripts, loop->counter);
    vec_each (site, array->sites)
        site->subscripts = subscripts;
}

static void list_reads(Model *model, Statement *statement, Expr *expr, Map *seen) {
    if (!expr || map_get(seen, expr))
        return;
    map_put(model->arena, seen, expr, expr);
    if (expr->kind == EXPR_READ)
        vec_push(model->arena, &statement->sites, expr->site);
    vec_each (operand, expr->operands)
        list_reads(model, statement, operand, seen);
}

void list_sites(Model *model) {
    vec_each (array, model->arrays)
        if (is_temporary(array))
            array->sites = (SiteVec){0};
    vec_each (statement, model->statements) {
        Map seen = {0};
        statement->number = statement_index;
        statement->sites = (SiteVec){0};
        vec_push(model->arena, &statement->sites, statement->target);
        list_reads(model, statement, statement->condition, &seen);
        list_reads(model, statement, statement->value, &seen);
        vec_each (site, statement->sites)
            if (is_temporary(site->array))
                vec_push(model->arena, &site->array->sites, site);
    }
}

static bool is_floating(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    type = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    return !type_is_integer(type) && !type_is_pointer(type) && !type_is_void(type) &&
           LLVMGetTypeKind(type) != LLVMLabelTypeKind;
}

bool may_raise_exception(LLVMValueRef inst) {
    return !pointer_of(inst) && (is_floating(inst) || (LLVMGetNumOperands(inst) > 0 &&
                                                       is_floating(LLVMGetOperand(inst, 0))));
}
