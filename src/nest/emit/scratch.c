/* Memory for packed operands and for temporaries: one block from malloc, for as long as the nest
 * runs. If there is none to be had, the source's nest runs. */
#include "nest/emit/emitter.h"

enum { ALIGNMENT = 64 };

static bool is_on_heap(const Array *array) {
    return is_temporary(array) && !is_register(array) && array->sites.count > 0;
}

bool needs_scratch(const Model *model, Schedule schedule) {
    vec_each (array, model->arrays)
        if (is_on_heap(array))
            return true;
    each_piece(piece, schedule, whole_of(schedule)) if (piece->kernel) return true;
    return false;
}

/* Not in freestanding code, nor in the allocator itself. */
bool can_allocate(LLVMValueRef function) {
    static const char *const names[] = {"malloc", "free", "__errno_location"};
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        LLVMValueRef known = LLVMGetNamedFunction(module, names[i]);
        if ((known && !LLVMIsDeclaration(known)) || LLVMGetNamedGlobal(module, names[i]) ||
            LLVMGetNamedGlobalAlias(module, names[i], strlen(names[i])) ||
            LLVMGetNamedGlobalIFunc(module, names[i], strlen(names[i])))
            return false;
    }
    const char *triple = LLVMGetTarget(module);
    return strstr(triple, "linux") && !strstr(triple, "android") &&
           !ir_string_attribute(function, "no-builtins") &&
           !ir_string_attribute(function, "no-builtin-malloc");
}

static LLVMValueRef call_library(Emitter *e, const char *name, LLVMTypeRef result,
                                 LLVMValueRef argument) {
    LLVMModuleRef module = LLVMGetGlobalParent(e->function);
    LLVMTypeRef parameter = argument ? LLVMTypeOf(argument) : NULL;
    LLVMTypeRef type = LLVMFunctionType(result, &parameter, argument != NULL, false);
    LLVMValueRef callee = LLVMGetNamedFunction(module, name) ?: LLVMAddFunction(module, name, type);
    LLVMValueRef call = LLVMBuildCall2(e->builder, type, callee, &argument, argument != NULL, "");
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(e->context, ir_attribute_kind("nounwind"), 0));
    return call;
}

/* LLVM may believe that the allocator leaves errno alone, so the accesses are volatile. */
static LLVMValueRef call_keeping_errno(Emitter *e, const char *name, LLVMTypeRef result,
                                       LLVMValueRef argument) {
    LLVMValueRef place = call_library(e, "__errno_location", e->pointer, NULL);
    LLVMValueRef saved = LLVMBuildLoad2(e->builder, LLVMInt32TypeInContext(e->context), place, "");
    LLVMValueRef call = call_library(e, name, result, argument);
    LLVMSetVolatile(saved, true);
    LLVMSetVolatile(LLVMBuildStore(e->builder, saved, place), true);
    return call;
}

static LLVMValueRef aligned(Emitter *e, LLVMValueRef value) {
    return LLVMBuildAnd(e->builder, emit_offset(e, value, ALIGNMENT - 1), word(e, -ALIGNMENT), "");
}

LLVMValueRef emit_allocation(Emitter *e) {
    Model *model = e->model;
    if (!needs_scratch(model, e->schedule))
        return NULL;
    LLVMValueRef end = word(e, 0),
                 *offsets = NEW_ARRAY(e->arena, LLVMValueRef, model->arrays.count);
    each_piece(piece, e->schedule, whole_of(e->schedule)) if (piece->kernel) end =
        emit_max(e, end, emit_kernel_bytes(e, piece));
    vec_each (array, model->arrays) {
        if (!is_on_heap(array))
            continue;
        offsets[array_index] = aligned(e, end);
        end = emit_add(e, offsets[array_index], emit_polynomial(e, array->bytes));
    }
    e->scratch = call_keeping_errno(e, "malloc", e->pointer, emit_offset(e, end, ALIGNMENT));
    LLVMValueRef address = LLVMBuildPtrToInt(e->builder, e->scratch, e->word, "");
    e->panels = emit_bytes_past(e, e->scratch, emit_subtract(e, aligned(e, address), address));
    vec_each (array, model->arrays)
        if (is_on_heap(array))
            e->storage[array_index] = emit_bytes_past(e, e->panels, offsets[array_index]);
    return LLVMBuildIsNotNull(e->builder, e->scratch, "");
}

void emit_release(Emitter *e) {
    if (e->scratch)
        call_keeping_errno(e, "free", LLVMVoidTypeInContext(e->context), e->scratch);
}
