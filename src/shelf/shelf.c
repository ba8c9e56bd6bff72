/* The code may be in a signal handler or an allocator, where malloc could deadlock. So blocks come
 * from mmap, and between nests they wait on a shelf, where an atomic exchange claims them. Threads
 * mostly use different places on it, by the addresses of their stacks. A block starts with its
 * size. */
#include "shelf/shelf.h"

#include "bridge/ir.h"
#include "support/vec.h"

#include <llvm-c/Comdat.h>

#include <string.h>

enum { PLACES = 64, STACK_BITS = 23, MOST_KEPT = 8 << 20, MOST_ARGUMENTS = 6 };
enum { READ_AND_WRITE = 3, PRIVATE_AND_ANONYMOUS = 0x22 }; /* on Linux */

typedef struct {
    LLVMBuilderRef builder;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTypeRef pointer, word, small;
} Site;

bool has_shelf(LLVMValueRef function) {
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

static Site site_of(LLVMBuilderRef builder) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    LLVMContextRef context = ir_context(function);
    return (Site){builder,
                  LLVMGetGlobalParent(function),
                  context,
                  LLVMPointerTypeInContext(context, 0),
                  LLVMInt64TypeInContext(context),
                  LLVMInt32TypeInContext(context)};
}

static LLVMValueRef word(const Site *s, int64_t value) {
    return LLVMConstInt(s->word, (uint64_t)value, true);
}

/* It goes straight after the builder's. */
static LLVMBasicBlockRef new_block(const Site *s, const char *name) {
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(s->context, name);
    LLVMInsertExistingBasicBlockAfterInsertBlock(s->builder, block);
    return block;
}

/* Returns the block in which the two ways join. */
static LLVMBasicBlockRef open_if(const Site *s, LLVMValueRef condition) {
    LLVMBasicBlockRef end = new_block(s, "shelf.end"), then = new_block(s, "shelf.then");
    LLVMBuildCondBr(s->builder, condition, then, end);
    LLVMPositionBuilderAtEnd(s->builder, then);
    return end;
}

static void close_if(const Site *s, LLVMBasicBlockRef end) {
    LLVMBuildBr(s->builder, end);
    LLVMPositionBuilderAtEnd(s->builder, end);
}

/* The same, with a value for each way. `start` is the block that the test was in. */
static LLVMValueRef close_choice(const Site *s, LLVMBasicBlockRef start, LLVMBasicBlockRef end,
                                 LLVMValueRef chosen, LLVMValueRef otherwise) {
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(s->builder), start};
    close_if(s, end);
    LLVMValueRef phi = LLVMBuildPhi(s->builder, s->pointer, "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){chosen, otherwise}, from, COUNT_OF(from));
    return phi;
}

static LLVMValueRef call_library(const Site *s, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef parameters[MOST_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef callee =
        LLVMGetNamedFunction(s->module, name) ?: LLVMAddFunction(s->module, name, type);
    LLVMValueRef call = LLVMBuildCall2(s->builder, type, callee, arguments, count, "");
    ir_add_call_attribute(call, "nounwind");
    return call;
}

static LLVMValueRef call_keeping_errno(const Site *s, const char *name, LLVMTypeRef result,
                                       LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef place = call_library(s, "__errno_location", s->pointer, NULL, 0);
    LLVMValueRef saved = LLVMBuildLoad2(s->builder, s->small, place, "");
    LLVMValueRef call = call_library(s, name, result, arguments, count);
    LLVMBuildStore(s->builder, saved, place);
    return call;
}

/* All files of a program or library share the shelf. */
static LLVMValueRef build_place(const Site *s) {
    static const char name[] = "weft.scratch";
    LLVMValueRef shelf = LLVMGetNamedGlobal(s->module, name);
    if (!shelf) {
        LLVMTypeRef type = LLVMArrayType2(s->pointer, PLACES);
        shelf = LLVMAddGlobal(s->module, type, name);
        LLVMSetInitializer(shelf, LLVMConstNull(type));
        LLVMSetLinkage(shelf, LLVMLinkOnceODRLinkage);
        LLVMSetVisibility(shelf, LLVMHiddenVisibility);
        LLVMSetComdat(shelf, LLVMGetOrInsertComdat(s->module, name));
    }
    LLVMValueRef stack = call_library(s, "llvm.stacksave.p0", s->pointer, NULL, 0);
    LLVMValueRef index = LLVMBuildLShr(
        s->builder, LLVMBuildPtrToInt(s->builder, stack, s->word, ""), word(s, STACK_BITS), "");
    index = LLVMBuildAnd(s->builder, index, word(s, PLACES - 1), "");
    return LLVMBuildGEP2(s->builder, s->pointer, shelf, &index, 1, "");
}

static LLVMValueRef build_exchange(const Site *s, LLVMValueRef block) {
    return LLVMBuildAtomicRMW(s->builder, LLVMAtomicRMWBinOpXchg, build_place(s), block,
                              LLVMAtomicOrderingAcquireRelease, false);
}

static LLVMValueRef build_size_of(const Site *s, LLVMValueRef block) {
    return LLVMBuildLoad2(s->builder, s->word, block, "");
}

static void build_unmap(const Site *s, LLVMValueRef block) {
    LLVMValueRef arguments[] = {block, build_size_of(s, block)};
    call_keeping_errno(s, "munmap", s->small, arguments, COUNT_OF(arguments));
}

static LLVMValueRef build_map(const Site *s, LLVMValueRef bytes) {
    LLVMValueRef none = LLVMConstNull(s->pointer);
    LLVMValueRef arguments[] = {none,
                                bytes,
                                LLVMConstInt(s->small, READ_AND_WRITE, false),
                                LLVMConstInt(s->small, PRIVATE_AND_ANONYMOUS, false),
                                LLVMConstAllOnes(s->small),
                                word(s, 0)};
    LLVMValueRef block = call_keeping_errno(s, "mmap", s->pointer, arguments, COUNT_OF(arguments));
    LLVMValueRef address = LLVMBuildPtrToInt(s->builder, block, s->word, "");
    LLVMBasicBlockRef start = LLVMGetInsertBlock(s->builder);
    LLVMBasicBlockRef end =
        open_if(s, LLVMBuildICmp(s->builder, LLVMIntNE, address, word(s, -1), ""));
    LLVMBuildStore(s->builder, bytes, block);
    return close_choice(s, start, end, block, none);
}

/* The block that is waiting, if it is large enough; or null. */
static LLVMValueRef build_claim(const Site *s, LLVMValueRef bytes) {
    LLVMValueRef none = LLVMConstNull(s->pointer), waiting = build_exchange(s, none);
    LLVMBasicBlockRef start = LLVMGetInsertBlock(s->builder);
    LLVMBasicBlockRef end = open_if(s, LLVMBuildIsNotNull(s->builder, waiting, ""));
    LLVMBasicBlockRef measured = LLVMGetInsertBlock(s->builder);
    LLVMBasicBlockRef fits =
        open_if(s, LLVMBuildICmp(s->builder, LLVMIntULT, build_size_of(s, waiting), bytes, ""));
    build_unmap(s, waiting);
    return close_choice(s, start, end, close_choice(s, measured, fits, none, waiting), none);
}

LLVMValueRef build_borrow(LLVMBuilderRef builder, LLVMValueRef bytes) {
    Site s = site_of(builder);
    LLVMValueRef claimed = build_claim(&s, bytes);
    LLVMBasicBlockRef start = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef end = open_if(&s, LLVMBuildIsNull(builder, claimed, ""));
    return close_choice(&s, start, end, build_map(&s, bytes), claimed);
}

void build_give_back(LLVMBuilderRef builder, LLVMValueRef block) {
    Site s = site_of(builder);
    LLVMBasicBlockRef start = LLVMGetInsertBlock(builder);
    LLVMBasicBlockRef end = open_if(
        &s, LLVMBuildICmp(builder, LLVMIntULE, build_size_of(&s, block), word(&s, MOST_KEPT), ""));
    LLVMValueRef spare = close_choice(&s, start, end, build_exchange(&s, block), block);
    end = open_if(&s, LLVMBuildIsNotNull(builder, spare, ""));
    build_unmap(&s, spare);
    close_if(&s, end);
}
