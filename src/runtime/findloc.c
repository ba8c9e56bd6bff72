/* Do Fortran's `findloc` in a loop, which is then vectorized as any search is.
 *
 * That is for a contiguous array of rank 1, with no mask, and a value of its own type. LLVM settles
 * most of these tests from the stores ahead of the call. The runtime still makes the result: it is
 * asked to search an empty array, and its zero is replaced. */
#include "runtime/runtime.h"
#include "runtime/stand_in.h"

/* The codes of types, as ISO_Fortran_binding.h has them. */
static const struct {
    unsigned code, bits;
    bool is_real;
} types[] = {{7, 8, false},   {8, 16, false}, {9, 32, false},
             {10, 64, false}, {27, 32, true}, {28, 64, true}};

/* Both routines start with these arguments, and end with the mask and `back`. */
enum { RESULT, ARRAY, VALUE, KIND };
enum { ARGUMENTS_WITH_DIMENSION = 9, MAX_IN_FUNCTION = 16 };

/* `found` is the phi that takes the position: from 1, or 0 for none. */
static void end_if(const StandIn *s, LLVMValueRef condition, LLVMValueRef found,
                   LLVMValueRef position, LLVMBasicBlockRef otherwise) {
    LLVMAddIncoming(found, &position, (LLVMBasicBlockRef[]){LLVMGetInsertBlock(s->builder)}, 1);
    LLVMBuildCondBr(s->builder, condition, LLVMGetInstructionParent(found), otherwise);
}

static void build_search(const StandIn *s, LLVMValueRef found, unsigned bits, bool is_real) {
    LLVMTypeRef type = !is_real     ? LLVMIntTypeInContext(s->context, bits)
                       : bits == 32 ? LLVMFloatTypeInContext(s->context)
                                    : LLVMDoubleTypeInContext(s->context);
    bool is_backward = !LLVMIsNull(LLVMGetOperand(s->call, LLVMGetNumArgOperands(s->call) - 1));
    LLVMValueRef array = argument(s, ARRAY), one = number(s, 64, 1);
    LLVMValueRef extent = load_field(s, array, dimension_at(0) + EXTENT_AT, 64);
    require(s, LLVMIntEQ, load_field(s, array, dimension_at(0) + STRIDE_AT, 64),
            number(s, 64, bits / 8));
    require(s, LLVMIntSGT, extent, number(s, 64, 0));
    LLVMValueRef base = load_field(s, array, BASE_AT, 0);
    LLVMValueRef wanted = BUILD(s, Load2, type, load_field(s, argument(s, VALUE), BASE_AT, 0));

    LLVMValueRef done = begin_loop(s), next = BUILD(s, NUWAdd, done, one);
    LLVMBasicBlockRef latch = add_block(s);
    LLVMAddIncoming(done, &next, &latch, 1);
    LLVMValueRef index = is_backward ? BUILD(s, Sub, extent, next) : done;
    LLVMValueRef element = BUILD(s, Load2, type, BUILD(s, GEP2, type, base, &index, 1));
    LLVMValueRef matches = is_real ? BUILD(s, FCmp, LLVMRealOEQ, element, wanted)
                                   : BUILD(s, ICmp, LLVMIntEQ, element, wanted);
    end_if(s, matches, found, BUILD(s, Add, index, one), latch);
    LLVMPositionBuilderAtEnd(s->builder, latch);
    end_if(s, BUILD(s, ICmp, LLVMIntEQ, next, extent), found, number(s, 64, 0),
           LLVMGetInstructionParent(done));
}

static void build_result(const StandIn *s, LLVMValueRef found, LLVMValueRef empty) {
    unsigned bits = 8 * (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(s->call, KIND));
    LLVMBuildMemCpy(s->builder, empty, 8, argument(s, ARRAY), 8, number(s, 64, dimension_at(1)));
    store_field(s, empty, dimension_at(0) + EXTENT_AT, number(s, 64, 0));
    call_runtime_with(s, ARRAY, empty);
    LLVMValueRef position = BUILD(s, TruncOrBitCast, found, LLVMIntTypeInContext(s->context, bits));
    LLVMBuildStore(s->builder, position, load_field(s, argument(s, RESULT), BASE_AT, 0));
    LLVMBuildRetVoid(s->builder);
}

static void build_finder(const StandIn *s) {
    LLVMTypeRef word = LLVMInt64TypeInContext(s->context);
    LLVMValueRef empty = BUILD(s, Alloca, LLVMArrayType2(word, dimension_at(1) / 8));
    LLVMValueRef array = argument(s, ARRAY),
                 code = load_field(s, argument(s, VALUE), TYPE_CODE_AT, 8);
    require(s, LLVMIntEQ, load_field(s, array, RANK_AT, 8), number(s, 8, 1));
    require(s, LLVMIntEQ, load_field(s, array, TYPE_CODE_AT, 8), code);
    require(s, LLVMIntEQ, load_field(s, array, EXTRA_AT, 8), number(s, 8, 0)); /* no addendum */
    LLVMValueRef by_type = LLVMBuildSwitch(s->builder, code, s->runtime, COUNT_OF(types));

    LLVMPositionBuilderAtEnd(s->builder, add_block(s));
    LLVMValueRef found = BUILD(s, Phi, word);
    build_result(s, found, empty);
    for (unsigned i = 0; i < COUNT_OF(types); i++) {
        LLVMPositionBuilderAtEnd(s->builder, add_block(s));
        LLVMAddCase(by_type, number(s, 8, types[i].code), LLVMGetInsertBlock(s->builder));
        build_search(s, found, types[i].bits, types[i].is_real);
    }
}

static bool is_plain_findloc(LLVMValueRef call) {
    unsigned count = LLVMGetNumArgOperands(call);
    if (count != ARGUMENTS_WITH_DIMENSION - !ir_calls(call, "_FortranAFindlocDim"))
        return false;
    LLVMValueRef kind = LLVMIsAConstantInt(LLVMGetOperand(call, KIND));
    return kind && LLVMConstIntGetZExtValue(kind) <= 8 &&
           LLVMIsAConstantPointerNull(LLVMGetOperand(call, count - 2)) &&
           LLVMIsAConstantInt(LLVMGetOperand(call, count - 1));
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    static const Replacement findloc = {"findloc", "_FortranAFindloc", MAX_IN_FUNCTION,
                                        is_plain_findloc, build_finder};
    return replace_runtime_calls(module, &findloc);
}

const IrPass pass_inline_findloc = {.name = "weft-inline-findloc", .run_on_module = run};
