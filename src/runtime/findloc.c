/* Do Fortran's `findloc` in a loop, which is then vectorized as any search is.
 *
 * That is for a contiguous array of rank 1, with no mask, and a value of its own type. LLVM settles
 * most of these tests from the stores ahead of the call. The runtime still makes the result: it is
 * asked to search an empty array, and its zero is replaced. */
#include "runtime/findloc.h"

#include "bridge/cloning.h"
#include "bridge/ir.h"
#include "depend/values.h"
#include "target/function_options.h"

#include <llvm-c/Target.h>

/* Bytes into a descriptor of rank 1, and the codes of types, as ISO_Fortran_binding.h has them. */
enum { RANK_AT = 20, TYPE_CODE_AT = 21, EXTRA_AT = 23 };
enum { EXTENT_AT = 32, STRIDE_AT = 40, DESCRIPTOR_BYTES = 48 };
static const struct {
    unsigned code, bits;
    bool is_real;
} types[] = {{7, 8, false},   {8, 16, false}, {9, 32, false},
             {10, 64, false}, {27, 32, true}, {28, 64, true}};

/* Both routines start with these arguments, and end with the mask and `back`. */
enum { RESULT, ARRAY, VALUE, KIND };
enum { MAX_ARGUMENTS = 9, MAX_IN_FUNCTION = 16 };

typedef struct {
    LLVMBuilderRef builder;
    LLVMContextRef context;
    LLVMValueRef call, function;
    LLVMBasicBlockRef runtime, found;
    LLVMValueRef position; /* a phi there: from 1, or 0 for none */
} Finder;

static LLVMValueRef number(const Finder *f, unsigned bits, uint64_t value) {
    return LLVMConstInt(LLVMIntTypeInContext(f->context, bits), value, false);
}

static LLVMValueRef place_of(const Finder *f, LLVMValueRef descriptor, unsigned at) {
    return BUILD(f, GEP2, LLVMInt8TypeInContext(f->context), descriptor,
                 (LLVMValueRef[]){number(f, 64, at)}, 1);
}

/* A pointer if `bits` is 0. */
static LLVMValueRef field(const Finder *f, unsigned argument, unsigned at, unsigned bits) {
    LLVMValueRef descriptor = LLVMGetParam(f->function, argument);
    return BUILD(f, Load2, bits ? LLVMIntTypeInContext(f->context, bits) : LLVMTypeOf(descriptor),
                 place_of(f, descriptor, at));
}

static LLVMBasicBlockRef new_block(const Finder *f) {
    return LLVMInsertBasicBlockInContext(f->context, f->found, "");
}

static void require(const Finder *f, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b) {
    LLVMBasicBlockRef next = new_block(f);
    LLVMBuildCondBr(f->builder, BUILD(f, ICmp, predicate, a, b), next, f->runtime);
    LLVMPositionBuilderAtEnd(f->builder, next);
}

static void end_if(const Finder *f, LLVMValueRef condition, LLVMValueRef position,
                   LLVMBasicBlockRef otherwise) {
    ir_add_incoming(f->position, position, LLVMGetInsertBlock(f->builder));
    LLVMBuildCondBr(f->builder, condition, f->found, otherwise);
}

static void build_search(const Finder *f, unsigned bits, bool is_real, bool is_backward) {
    LLVMTypeRef type = !is_real     ? LLVMIntTypeInContext(f->context, bits)
                       : bits == 32 ? LLVMFloatTypeInContext(f->context)
                                    : LLVMDoubleTypeInContext(f->context);
    LLVMValueRef extent = field(f, ARRAY, EXTENT_AT, 64), one = number(f, 64, 1);
    require(f, LLVMIntEQ, field(f, ARRAY, STRIDE_AT, 64), number(f, 64, bits / 8));
    require(f, LLVMIntSGT, extent, number(f, 64, 0));
    LLVMValueRef base = field(f, ARRAY, 0, 0),
                 wanted = BUILD(f, Load2, type, field(f, VALUE, 0, 0));

    LLVMBasicBlockRef before = LLVMGetInsertBlock(f->builder), header = new_block(f);
    LLVMBasicBlockRef latch = new_block(f);
    LLVMBuildBr(f->builder, header);
    LLVMPositionBuilderAtEnd(f->builder, header);
    LLVMValueRef done = BUILD(f, Phi, LLVMTypeOf(extent)), next = BUILD(f, NUWAdd, done, one);
    LLVMAddIncoming(done, (LLVMValueRef[]){number(f, 64, 0), next},
                    (LLVMBasicBlockRef[]){before, latch}, 2);
    LLVMValueRef index = is_backward ? BUILD(f, Sub, extent, next) : done;
    LLVMValueRef element = BUILD(f, Load2, type, BUILD(f, GEP2, type, base, &index, 1));
    LLVMValueRef matches = is_real ? BUILD(f, FCmp, LLVMRealOEQ, element, wanted)
                                   : BUILD(f, ICmp, LLVMIntEQ, element, wanted);
    end_if(f, matches, BUILD(f, Add, index, one), latch);
    LLVMPositionBuilderAtEnd(f->builder, latch);
    end_if(f, BUILD(f, ICmp, LLVMIntEQ, next, extent), number(f, 64, 0), header);
}

static void build_runtime_call(const Finder *f, LLVMValueRef array) {
    LLVMValueRef arguments[MAX_ARGUMENTS];
    LLVMGetParams(f->function, arguments);
    arguments[ARRAY] = array;
    BUILD(f, Call2, LLVMGetCalledFunctionType(f->call), LLVMGetCalledValue(f->call), arguments,
          LLVMCountParams(f->function));
}

static void build_result(const Finder *f, LLVMValueRef empty) {
    unsigned bits = 8 * (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(f->call, KIND));
    LLVMBuildMemCpy(f->builder, empty, 8, LLVMGetParam(f->function, ARRAY), 8,
                    number(f, 64, DESCRIPTOR_BYTES));
    LLVMBuildStore(f->builder, number(f, 64, 0), place_of(f, empty, EXTENT_AT));
    build_runtime_call(f, empty);
    LLVMValueRef position =
        BUILD(f, TruncOrBitCast, f->position, LLVMIntTypeInContext(f->context, bits));
    LLVMBuildStore(f->builder, position, field(f, RESULT, 0, 0));
    LLVMBuildRetVoid(f->builder);
}

static void build_finder(Finder *f, bool is_backward) {
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(f->context, f->function, "");
    f->found = LLVMAppendBasicBlockInContext(f->context, f->function, "");
    f->runtime = LLVMAppendBasicBlockInContext(f->context, f->function, "");
    LLVMTypeRef word = LLVMInt64TypeInContext(f->context);
    LLVMPositionBuilderAtEnd(f->builder, entry);
    LLVMValueRef empty = BUILD(f, Alloca, LLVMArrayType2(word, DESCRIPTOR_BYTES / 8));
    LLVMPositionBuilderAtEnd(f->builder, f->runtime);
    build_runtime_call(f, LLVMGetParam(f->function, ARRAY));
    LLVMBuildRetVoid(f->builder);
    LLVMPositionBuilderAtEnd(f->builder, f->found);
    f->position = BUILD(f, Phi, word);
    build_result(f, empty);

    LLVMPositionBuilderAtEnd(f->builder, entry);
    LLVMValueRef code = field(f, VALUE, TYPE_CODE_AT, 8);
    require(f, LLVMIntEQ, field(f, ARRAY, RANK_AT, 8), number(f, 8, 1));
    require(f, LLVMIntEQ, field(f, ARRAY, TYPE_CODE_AT, 8), code);
    require(f, LLVMIntEQ, field(f, ARRAY, EXTRA_AT, 8), number(f, 8, 0)); /* no addendum */
    LLVMValueRef by_type = LLVMBuildSwitch(f->builder, code, f->runtime, COUNT_OF(types));
    for (unsigned i = 0; i < COUNT_OF(types); i++) {
        LLVMPositionBuilderAtEnd(f->builder, new_block(f));
        LLVMAddCase(by_type, number(f, 8, types[i].code), LLVMGetInsertBlock(f->builder));
        build_search(f, types[i].bits, types[i].is_real, is_backward);
    }
}

static bool is_plain_findloc(LLVMValueRef inst) {
    if (!ir_calls(inst, "_FortranAFindloc"))
        return false;
    unsigned count = LLVMGetNumArgOperands(inst);
    bool has_dimension = ir_calls(inst, "_FortranAFindlocDim");
    if (count != MAX_ARGUMENTS - !has_dimension)
        return false;
    LLVMValueRef kind = LLVMIsAConstantInt(LLVMGetOperand(inst, KIND));
    return kind && LLVMConstIntGetZExtValue(kind) <= 8 &&
           LLVMIsAConstantPointerNull(LLVMGetOperand(inst, count - 2)) &&
           LLVMIsAConstantInt(LLVMGetOperand(inst, count - 1));
}

static void inline_findloc(LLVMValueRef call) {
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(call));
    unsigned count = LLVMGetNumArgOperands(call);
    Finder finder = {LLVMCreateBuilderInContext(ir_context(call)), ir_context(call), call,
                     .function = LLVMAddFunction(module, "", LLVMGetCalledFunctionType(call))};
    LLVMSetLinkage(finder.function, LLVMPrivateLinkage);
    build_finder(&finder, !LLVMIsNull(LLVMGetOperand(call, count - 1)));
    LLVMDisposeBuilder(finder.builder);
    LLVMSetOperand(call, count, finder.function);
    if (ir_inline_call(call))
        LLVMDeleteFunction(finder.function);
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    if ((!LLVMGetNamedFunction(module, "_FortranAFindloc") &&
         !LLVMGetNamedFunction(module, "_FortranAFindlocDim")) ||
        LLVMPointerSize(LLVMGetModuleDataLayout(module)) != 8)
        return false;
    Arena *arena = arena_new();
    ValueVec calls = {0};
    each_function (function, module) {
        unsigned earlier = calls.count;
        each_ir_block (block, function)
            each_ir_inst (inst, block)
                if (is_plain_findloc(inst) && calls.count < earlier + MAX_IN_FUNCTION &&
                    !ir_has_attribute(function, "optnone") && !skips_pass(function, "findloc"))
                    vec_push(arena, &calls, inst);
    }
    vec_each (call, calls)
        inline_findloc(call);
    arena_free(arena);
    return calls.count > 0;
}

const IrPass pass_inline_findloc = {.name = "weft-inline-findloc", .run_on_module = run};
