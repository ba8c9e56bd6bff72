/* Memory for packed operands and for temporaries: one block, for as long as the nest runs. If there
 * is none to be had, the source's nest runs.
 *
 * The nest may be in a signal handler or an allocator, where malloc could deadlock. So blocks come
 * from mmap, and between nests they wait on a shelf, where an atomic exchange claims them. Threads
 * mostly use different places on it, by the addresses of their stacks. A block starts with its
 * size. */
#include "nest/emit/emitter.h"

#include <llvm-c/Comdat.h>

enum { ALIGNMENT = 64, PLACES = 64, STACK_BITS = 23, MOST_KEPT = 8 << 20 };
enum { READ_AND_WRITE = 3, PRIVATE_AND_ANONYMOUS = 0x22 }; /* on Linux */

static bool is_on_heap(const Array *array) {
    return is_temporary(array) && !is_register(array) && array->sites.count > 0;
}

bool needs_scratch(const Model *model, Schedule schedule) {
    vec_each (array, model->arrays)
        if (is_on_heap(array))
            return true;
    each_piece (piece, schedule, whole_of(schedule))
        if (piece->kernel)
            return true;
    return false;
}

/* Not in freestanding code, nor where these names mean something of the program's own. */
bool can_allocate(LLVMValueRef function) {
    static const char *const names[] = {"mmap", "munmap", "__errno_location"};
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
           !ir_string_attribute(function, "no-builtins");
}

static LLVMValueRef call_library(Emitter *e, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count) {
    LLVMModuleRef module = LLVMGetGlobalParent(e->function);
    LLVMTypeRef *parameters = NEW_ARRAY(e->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef callee = LLVMGetNamedFunction(module, name) ?: LLVMAddFunction(module, name, type);
    LLVMValueRef call = LLVMBuildCall2(e->builder, type, callee, arguments, count, "");
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(e->context, ir_attribute_kind("nounwind"), 0));
    return call;
}

static LLVMValueRef call_keeping_errno(Emitter *e, const char *name, LLVMTypeRef result,
                                       LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef place = call_library(e, "__errno_location", e->pointer, NULL, 0);
    LLVMValueRef saved = LLVMBuildLoad2(e->builder, LLVMInt32TypeInContext(e->context), place, "");
    LLVMValueRef call = call_library(e, name, result, arguments, count);
    LLVMBuildStore(e->builder, saved, place);
    return call;
}

/* All files of a program or library share the shelf. */
static LLVMValueRef emit_place(Emitter *e) {
    static const char name[] = "weft.scratch";
    LLVMModuleRef module = LLVMGetGlobalParent(e->function);
    LLVMValueRef shelf = LLVMGetNamedGlobal(module, name);
    if (!shelf) {
        LLVMTypeRef type = LLVMArrayType2(e->pointer, PLACES);
        shelf = LLVMAddGlobal(module, type, name);
        LLVMSetInitializer(shelf, LLVMConstNull(type));
        LLVMSetLinkage(shelf, LLVMLinkOnceODRLinkage);
        LLVMSetVisibility(shelf, LLVMHiddenVisibility);
        LLVMSetComdat(shelf, LLVMGetOrInsertComdat(module, name));
    }
    LLVMValueRef stack = call_intrinsic(e, "llvm.stacksave", &e->pointer, 1, NULL, 0);
    LLVMValueRef index = LLVMBuildLShr(
        e->builder, LLVMBuildPtrToInt(e->builder, stack, e->word, ""), word(e, STACK_BITS), "");
    index = LLVMBuildAnd(e->builder, index, word(e, PLACES - 1), "");
    return LLVMBuildGEP2(e->builder, e->pointer, shelf, &index, 1, "");
}

static LLVMValueRef emit_exchange(Emitter *e, LLVMValueRef block) {
    return LLVMBuildAtomicRMW(e->builder, LLVMAtomicRMWBinOpXchg, emit_place(e), block,
                              LLVMAtomicOrderingAcquireRelease, false);
}

static LLVMValueRef emit_size_of(Emitter *e, LLVMValueRef block) {
    return LLVMBuildLoad2(e->builder, e->word, block, "");
}

static void emit_unmap(Emitter *e, LLVMValueRef block) {
    LLVMValueRef arguments[] = {block, emit_size_of(e, block)};
    call_keeping_errno(e, "munmap", LLVMInt32TypeInContext(e->context), arguments, 2);
}

static void emit_map(Emitter *e, LLVMValueRef bytes, LLVMValueRef slot) {
    LLVMTypeRef small = LLVMInt32TypeInContext(e->context);
    LLVMValueRef arguments[] = {LLVMConstNull(e->pointer),
                                bytes,
                                LLVMConstInt(small, READ_AND_WRITE, false),
                                LLVMConstInt(small, PRIVATE_AND_ANONYMOUS, false),
                                LLVMConstAllOnes(small),
                                word(e, 0)};
    LLVMValueRef block = call_keeping_errno(e, "mmap", e->pointer, arguments, COUNT_OF(arguments));
    LLVMValueRef address = LLVMBuildPtrToInt(e->builder, block, e->word, "");
    LLVMBasicBlockRef end =
        open_if(e, LLVMBuildICmp(e->builder, LLVMIntNE, address, word(e, -1), ""));
    LLVMBuildStore(e->builder, bytes, block);
    LLVMBuildStore(e->builder, block, slot);
    close_if(e, end);
}

/* Null if there is no memory. */
static LLVMValueRef emit_block_of(Emitter *e, LLVMValueRef bytes) {
    LLVMValueRef slot = new_slot(e, e->pointer), none = LLVMConstNull(e->pointer);
    LLVMValueRef waiting = emit_exchange(e, none);
    LLVMBuildStore(e->builder, waiting, slot);
    LLVMBasicBlockRef end = open_if(e, LLVMBuildIsNotNull(e->builder, waiting, ""));
    LLVMBasicBlockRef fits =
        open_if(e, LLVMBuildICmp(e->builder, LLVMIntULT, emit_size_of(e, waiting), bytes, ""));
    emit_unmap(e, waiting);
    LLVMBuildStore(e->builder, none, slot);
    close_if(e, fits);
    close_if(e, end);
    end = open_if(
        e, LLVMBuildIsNull(e->builder, LLVMBuildLoad2(e->builder, e->pointer, slot, ""), ""));
    emit_map(e, bytes, slot);
    close_if(e, end);
    return LLVMBuildLoad2(e->builder, e->pointer, slot, "");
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
    each_piece (piece, e->schedule, whole_of(e->schedule))
        if (piece->kernel)
            end = emit_max(e, end, emit_kernel_bytes(e, piece));
    vec_each (array, model->arrays) {
        if (!is_on_heap(array))
            continue;
        offsets[array_index] = aligned(e, end);
        end = emit_add(e, offsets[array_index], emit_polynomial(e, array->bytes));
    }
    e->scratch = emit_block_of(e, emit_offset(e, end, ALIGNMENT));
    e->panels = emit_bytes_past(e, e->scratch, word(e, ALIGNMENT));
    vec_each (array, model->arrays)
        if (is_on_heap(array))
            e->storage[array_index] = emit_bytes_past(e, e->panels, offsets[array_index]);
    return LLVMBuildIsNotNull(e->builder, e->scratch, "");
}

void emit_release(Emitter *e) {
    if (!e->scratch)
        return;
    LLVMBasicBlockRef end =
        open_if(e, emit_at_most(e, emit_size_of(e, e->scratch), word(e, MOST_KEPT)));
    LLVMValueRef displaced = emit_exchange(e, e->scratch);
    LLVMBasicBlockRef is_free = open_if(e, LLVMBuildIsNotNull(e->builder, displaced, ""));
    emit_unmap(e, displaced);
    close_if(e, is_free);
    end = open_else(e, end);
    emit_unmap(e, e->scratch);
    close_if(e, end);
}
