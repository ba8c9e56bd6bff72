/* Do Fortran's `spread` in loops. The runtime copies one element at a time, with a call for each.
 *
 * Flang has described the result but for its memory and its shape, and frees it after use. */
#include "runtime/runtime.h"
#include "runtime/stand_in.h"

enum { RESULT, SOURCE, DIMENSION, COPIES, ARGUMENTS = 6 };
enum { MAX_RANK = 4, MAX_IN_FUNCTION = 32 };

typedef struct {
    const StandIn *s;
    LLVMValueRef length; /* of an element */
    LLVMValueRef extents[MAX_RANK], to_strides[MAX_RANK], from_strides[MAX_RANK];
} Spreader;

static int rank_of_result(LLVMValueRef call) {
    bool has_addendum;
    int rank = rank_on_stack(LLVMGetOperand(call, RESULT), &has_addendum);
    return has_addendum ? -1 : rank;
}

static LLVMValueRef at_least(const StandIn *s, LLVMValueRef value, int64_t least) {
    LLVMValueRef floor = number(s, 64, least);
    return BUILD(s, Select, BUILD(s, ICmp, LLVMIntSGT, value, floor), value, floor);
}

/* Returns the size of the result in bytes. */
static LLVMValueRef describe_result(Spreader *p, unsigned rank, unsigned added) {
    const StandIn *s = p->s;
    LLVMValueRef result = argument(s, RESULT), source = argument(s, SOURCE), bytes = p->length;
    for (unsigned i = 0; i < rank; i++) {
        unsigned at = dimension_at(i - (i > added));
        p->extents[i] = at_least(
            s, i == added ? argument(s, COPIES) : load_field(s, source, at + EXTENT_AT, 64), 0);
        p->from_strides[i] =
            i == added ? number(s, 64, 0) : load_field(s, source, at + STRIDE_AT, 64);
        p->to_strides[i] = bytes;
        store_field(s, result, dimension_at(i) + LOWER_BOUND_AT, number(s, 64, 1));
        store_field(s, result, dimension_at(i) + EXTENT_AT, p->extents[i]);
        store_field(s, result, dimension_at(i) + STRIDE_AT, bytes);
        bytes = BUILD(s, Mul, bytes, p->extents[i]);
    }
    return bytes;
}

static LLVMValueRef build_allocation(const StandIn *s, LLVMValueRef bytes) {
    LLVMModuleRef module = LLVMGetGlobalParent(s->function);
    LLVMTypeRef word = LLVMTypeOf(bytes);
    LLVMTypeRef type = LLVMFunctionType(LLVMPointerTypeInContext(s->context, 0), &word, 1, false);
    LLVMValueRef size = at_least(s, bytes, 1);
    return BUILD(s, Call2, type, LLVMGetOrInsertFunction(module, "malloc", strlen("malloc"), type),
                 &size, 1);
}

static void copy_dimensions(const Spreader *p, LLVMValueRef to, LLVMValueRef from, unsigned count) {
    const StandIn *s = p->s;
    if (count == 0) {
        LLVMBuildMemCpy(s->builder, to, 1, from, 1, p->length);
        return;
    }
    unsigned last = count - 1;
    LLVMValueRef index = begin_loop(s);
    copy_dimensions(p, offset(s, to, BUILD(s, NSWMul, index, p->to_strides[last])),
                    offset(s, from, BUILD(s, NSWMul, index, p->from_strides[last])), last);
    end_loop(s, index, p->extents[last]);
}

static void build_spreader(const StandIn *s) {
    LLVMValueRef result = argument(s, RESULT);
    require(s, LLVMIntULE, load_field(s, result, TYPE_CODE_AT, 8),
            number(s, 8, LAST_PLAIN_TYPE_CODE));
    Spreader p = {s, .length = load_field(s, result, ELEMENT_BYTES_AT, 64)};
    unsigned rank = (unsigned)rank_of_result(s->call);
    LLVMValueRef from = load_field(s, argument(s, SOURCE), BASE_AT, 0);
    LLVMValueRef bytes = describe_result(
        &p, rank, (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(s->call, DIMENSION)) - 1);
    LLVMValueRef to = build_allocation(s, bytes);
    store_field(s, result, BASE_AT, to);
    LLVMBasicBlockRef end = add_block(s);
    for (unsigned i = 0; i < rank; i++)
        go_on_if(s, BUILD(s, IsNotNull, p.extents[i]), end);
    copy_dimensions(&p, to, from, rank);
    LLVMBuildBr(s->builder, end);
    LLVMPositionBuilderAtEnd(s->builder, end);
    LLVMBuildRetVoid(s->builder);
}

static bool has_known_shape(LLVMValueRef call) {
    if (LLVMGetNumArgOperands(call) != ARGUMENTS ||
        !LLVMIsAConstantInt(LLVMGetOperand(call, DIMENSION)))
        return false;
    int64_t dimension = LLVMConstIntGetSExtValue(LLVMGetOperand(call, DIMENSION));
    return dimension >= 1 && dimension <= rank_of_result(call) && rank_of_result(call) <= MAX_RANK;
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    static const Replacement spread = {"inline-spread", "_FortranASpread", MAX_IN_FUNCTION,
                                       has_known_shape, build_spreader};
    return replace_runtime_calls(module, &spread);
}

const IrPass pass_inline_spread = {.name = "weft-inline-spread", .run_on_module = run};
