/* Copy Fortran's arrays of plain derived types in loops.
 *
 * Flang hands every such assignment to its runtime, which looks at each component of each element
 * in case one is allocatable or has a procedure. The call stays, behind tests of the descriptors
 * and of the type, most of which LLVM settles from the stores ahead of it. */
#include "runtime/assignments.h"

#include "bridge/cloning.h"
#include "bridge/ir.h"
#include "bridge/loops.h"
#include "bridge/metadata.h"
#include "depend/values.h"
#include "formats/loop_properties.h"
#include "target/function_options.h"

#include <llvm-c/Target.h>

enum { MAX_RANK = 4, MAX_IN_FUNCTION = 64 };

/* Bytes into a descriptor, as ISO_Fortran_binding.h has it. Flang's addendum follows the
 * dimensions, and starts with the type's description. */
enum { LENGTH_AT = 8, RANK_AT = 20, TYPE_CODE_AT = 21, EXTRA_AT = 23, DIMENSIONS_AT = 24 };
enum { EXTENT_AT = 8, STRIDE_AT = 16, DIMENSION_BYTES = 24 };
enum { DERIVED_TYPE_CODE = 42, HAS_ADDENDUM = 1 };

/* The fields of that description which say that no destruction, finalization or defined assignment
 * is needed. It has allocatable components only if it needs the first. */
static const char TYPE_INFO[] = "_QM__fortran_type_infoTderivedtype";
enum { TYPE_INFO_FIELDS = 16, FIRST_PLAINNESS_FIELD = 12, PLAINNESS_FIELDS = 3 };

typedef struct {
    LLVMValueRef base, strides[MAX_RANK];
} Walk;

typedef struct {
    LLVMBuilderRef builder;
    LLVMContextRef context;
    LLVMTypeRef type_info;
    LLVMValueRef function;
    LLVMBasicBlockRef runtime;
    unsigned rank;
    LLVMValueRef length, extents[MAX_RANK];
    LLVMValueRef is_backward;
} Copier;

static LLVMValueRef number(const Copier *c, unsigned bits, int64_t value) {
    return LLVMConstInt(LLVMIntTypeInContext(c->context, bits), (uint64_t)value, true);
}

static LLVMValueRef offset(const Copier *c, LLVMValueRef pointer, LLVMValueRef bytes) {
    return BUILD(c, GEP2, LLVMInt8TypeInContext(c->context), pointer, &bytes, 1);
}

/* A pointer if `bits` is 0. */
static LLVMValueRef field(const Copier *c, LLVMValueRef descriptor, unsigned at, unsigned bits) {
    LLVMTypeRef type = bits ? LLVMIntTypeInContext(c->context, bits) : LLVMTypeOf(descriptor);
    return BUILD(c, Load2, type, offset(c, descriptor, number(c, 64, at)));
}

static LLVMBasicBlockRef new_block(const Copier *c) {
    return LLVMInsertBasicBlockInContext(c->context, c->runtime, "");
}

static void go_on_if(const Copier *c, LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = new_block(c);
    LLVMBuildCondBr(c->builder, condition, next, otherwise);
    LLVMPositionBuilderAtEnd(c->builder, next);
}

static void require_equal(const Copier *c, LLVMValueRef a, LLVMValueRef b) {
    go_on_if(c, BUILD(c, ICmp, LLVMIntEQ, a, b), c->runtime);
}

/* Returns the description of its type. */
static LLVMValueRef require_derived(const Copier *c, LLVMValueRef descriptor, unsigned rank) {
    LLVMValueRef has_addendum = number(c, 8, HAS_ADDENDUM);
    require_equal(c, field(c, descriptor, RANK_AT, 8), number(c, 8, rank));
    require_equal(c, field(c, descriptor, TYPE_CODE_AT, 8), number(c, 8, DERIVED_TYPE_CODE));
    require_equal(c, BUILD(c, And, field(c, descriptor, EXTRA_AT, 8), has_addendum), has_addendum);
    go_on_if(c, BUILD(c, IsNotNull, field(c, descriptor, 0, 0)), c->runtime);
    return field(c, descriptor, DIMENSIONS_AT + rank * DIMENSION_BYTES, 0);
}

/* An allocatable array of the right shape keeps its memory and its bounds. */
static void require_plain_copy(Copier *c, LLVMValueRef to, LLVMValueRef from, bool is_scalar) {
    LLVMValueRef type = require_derived(c, from, is_scalar ? 0 : c->rank);
    require_equal(c, require_derived(c, to, c->rank), type);
    go_on_if(c, BUILD(c, IsNotNull, type), c->runtime);
    for (unsigned i = FIRST_PLAINNESS_FIELD; i < FIRST_PLAINNESS_FIELD + PLAINNESS_FIELDS; i++)
        require_equal(c, field(c, BUILD(c, StructGEP2, c->type_info, type, i), 0, 8),
                      number(c, 8, 1));
    c->length = field(c, from, LENGTH_AT, 64);
    require_equal(c, field(c, to, LENGTH_AT, 64), c->length);
    for (unsigned i = 0; i < c->rank; i++) {
        unsigned at = DIMENSIONS_AT + i * DIMENSION_BYTES + EXTENT_AT;
        c->extents[i] = field(c, to, at, 64);
        go_on_if(c, BUILD(c, ICmp, LLVMIntSGT, c->extents[i], number(c, 64, 0)), c->runtime);
        if (!is_scalar)
            require_equal(c, field(c, from, at, 64), c->extents[i]);
    }
}

static Walk walk_of(const Copier *c, LLVMValueRef descriptor, bool is_scalar) {
    Walk walk = {.base = field(c, descriptor, 0, 0)};
    for (unsigned i = 0; i < c->rank; i++)
        walk.strides[i] =
            is_scalar ? number(c, 64, 0)
                      : field(c, descriptor, DIMENSIONS_AT + i * DIMENSION_BYTES + STRIDE_AT, 64);
    return walk;
}

static LLVMValueRef last_index(const Copier *c, unsigned dimension) {
    return BUILD(c, Sub, c->extents[dimension], number(c, 64, 1));
}

/* The address of its lowest byte, or the one past its highest. */
static LLVMValueRef bound_of(const Copier *c, Walk walk, bool is_upper) {
    LLVMValueRef zero = number(c, 64, 0), bytes = is_upper ? c->length : zero;
    for (unsigned i = 0; i < c->rank; i++) {
        LLVMValueRef reach = BUILD(c, Mul, walk.strides[i], last_index(c, i));
        LLVMValueRef counts = BUILD(c, ICmp, is_upper ? LLVMIntSGT : LLVMIntSLT, reach, zero);
        bytes = BUILD(c, Add, bytes, BUILD(c, Select, counts, reach, zero));
    }
    return offset(c, walk.base, bytes);
}

/* Sections that overlap can be copied in place, from one end or the other, if they are the same but
 * for their start, and rise through memory. */
static void require_safe_order(Copier *c, Walk to, Walk from) {
    LLVMValueRef are_apart =
        BUILD(c, Or, BUILD(c, ICmp, LLVMIntULE, bound_of(c, to, true), bound_of(c, from, false)),
              BUILD(c, ICmp, LLVMIntULE, bound_of(c, from, true), bound_of(c, to, false)));
    LLVMValueRef span = c->length, are_alike = number(c, 1, -1);
    for (unsigned i = 0; i < c->rank; i++) {
        are_alike =
            BUILD(c, And, are_alike, BUILD(c, ICmp, LLVMIntEQ, to.strides[i], from.strides[i]));
        are_alike = BUILD(c, And, are_alike, BUILD(c, ICmp, LLVMIntSGE, to.strides[i], span));
        span = BUILD(c, Add, span, BUILD(c, Mul, to.strides[i], last_index(c, i)));
    }
    go_on_if(c, BUILD(c, Or, are_apart, are_alike), c->runtime);
    c->is_backward =
        BUILD(c, And, BUILD(c, Not, are_apart), BUILD(c, ICmp, LLVMIntUGT, to.base, from.base));
}

/* Whether the first so many dimensions of both lie end to end. */
static LLVMValueRef are_contiguous(const Copier *c, Walk to, Walk from, unsigned dimensions,
                                   LLVMValueRef *bytes) {
    LLVMValueRef all = number(c, 1, -1);
    *bytes = c->length;
    for (unsigned i = 0; i < dimensions; i++) {
        all = BUILD(c, And, all, BUILD(c, ICmp, LLVMIntEQ, to.strides[i], *bytes));
        all = BUILD(c, And, all, BUILD(c, ICmp, LLVMIntEQ, from.strides[i], *bytes));
        *bytes = BUILD(c, Mul, *bytes, c->extents[i]);
    }
    return all;
}

static void copy_dimensions(const Copier *c, Walk to, Walk from, unsigned dimensions);

static LLVMValueRef element_of(const Copier *c, Walk walk, unsigned dimension, LLVMValueRef index) {
    LLVMValueRef stride = walk.strides[dimension];
    LLVMValueRef first = BUILD(c, Select, c->is_backward,
                               BUILD(c, Mul, stride, last_index(c, dimension)), number(c, 64, 0));
    LLVMValueRef step = BUILD(c, Select, c->is_backward, BUILD(c, Neg, stride), stride);
    return offset(c, walk.base, BUILD(c, Add, first, BUILD(c, Mul, step, index)));
}

static void copy_in_loop(const Copier *c, Walk to, Walk from, unsigned dimension) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(c->builder), header = new_block(c);
    LLVMBuildBr(c->builder, header);
    LLVMPositionBuilderAtEnd(c->builder, header);
    LLVMValueRef index = BUILD(c, Phi, LLVMInt64TypeInContext(c->context));
    to.base = element_of(c, to, dimension, index);
    from.base = element_of(c, from, dimension, index);
    copy_dimensions(c, to, from, dimension);
    LLVMValueRef next = BUILD(c, NUWAdd, index, number(c, 64, 1));
    LLVMAddIncoming(index, (LLVMValueRef[]){number(c, 64, 0), next},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(c->builder)}, 2);
    LLVMBasicBlockRef after = new_block(c);
    LLVMValueRef ends = BUILD(c, ICmp, LLVMIntEQ, next, c->extents[dimension]);
    md_attach(LLVMBuildCondBr(c->builder, ends, after, header), loop_id_kind(),
              loop_id_with_number(c->context, NULL, LOOP_IS_VECTORIZED, 1));
    LLVMPositionBuilderAtEnd(c->builder, after);
}

/* Elements of one type are the same or apart. */
static void copy_dimensions(const Copier *c, Walk to, Walk from, unsigned dimensions) {
    if (dimensions == 0) {
        LLVMBuildMemCpy(c->builder, to.base, 1, from.base, 1, c->length);
        return;
    }
    LLVMBasicBlockRef whole = new_block(c), end = new_block(c);
    LLVMValueRef bytes;
    go_on_if(c, BUILD(c, Not, are_contiguous(c, to, from, dimensions, &bytes)), whole);
    copy_in_loop(c, to, from, dimensions - 1);
    LLVMBuildBr(c->builder, end);
    LLVMPositionBuilderAtEnd(c->builder, whole);
    LLVMBuildMemMove(c->builder, to.base, 1, from.base, 1, bytes);
    LLVMBuildBr(c->builder, end);
    LLVMPositionBuilderAtEnd(c->builder, end);
}

static void build_copier(Copier *c, LLVMValueRef call, bool is_scalar) {
    LLVMValueRef to = LLVMGetParam(c->function, 0), from = LLVMGetParam(c->function, 1);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(c->context, c->function, "");
    c->runtime = LLVMAppendBasicBlockInContext(c->context, c->function, "");
    LLVMPositionBuilderAtEnd(c->builder, c->runtime);
    LLVMValueRef arguments[] = {to, from, LLVMGetParam(c->function, 2),
                                LLVMGetParam(c->function, 3)};
    BUILD(c, Call2, LLVMGetCalledFunctionType(call), LLVMGetCalledValue(call), arguments,
          COUNT_OF(arguments));
    LLVMBuildRetVoid(c->builder);

    LLVMPositionBuilderAtEnd(c->builder, entry);
    require_plain_copy(c, to, from, is_scalar);
    Walk target = walk_of(c, to, false), source = walk_of(c, from, is_scalar);
    require_safe_order(c, target, source);
    copy_dimensions(c, target, source, c->rank);
    LLVMBuildRetVoid(c->builder);
}

/* Of a descriptor on the stack that has an addendum; otherwise -1. */
static int rank_of_derived(LLVMValueRef descriptor) {
    enum { FIELDS_AHEAD = 7, ADDENDUM_FIELDS = 2 };
    LLVMTypeRef type = LLVMIsAAllocaInst(descriptor) ? LLVMGetAllocatedType(descriptor) : NULL;
    unsigned fields =
        type && LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type) : 0;
    if (fields < FIELDS_AHEAD + ADDENDUM_FIELDS)
        return -1;
    LLVMTypeRef dimensions = LLVMStructGetTypeAtIndex(type, FIELDS_AHEAD);
    return LLVMGetTypeKind(dimensions) == LLVMArrayTypeKind ? (int)LLVMGetArrayLength2(dimensions)
                                                            : 0;
}

static bool inline_assignment(LLVMValueRef call, LLVMTypeRef type_info) {
    int to = rank_of_derived(LLVMGetOperand(call, 0)),
        from = rank_of_derived(LLVMGetOperand(call, 1));
    int rank = to > 0 ? to : from;
    if (rank < 1 || rank > MAX_RANK)
        return false;
    LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(call));
    Copier copier = {LLVMCreateBuilderInContext(ir_context(call)), ir_context(call), type_info,
                     LLVMAddFunction(module, "", LLVMGetCalledFunctionType(call)),
                     .rank = (unsigned)rank};
    LLVMSetLinkage(copier.function, LLVMPrivateLinkage);
    build_copier(&copier, call, from == 0);
    LLVMDisposeBuilder(copier.builder);
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), copier.function);
    if (ir_inline_call(call))
        LLVMDeleteFunction(copier.function);
    return true;
}

static bool is_known_layout(LLVMModuleRef module, LLVMTypeRef type_info) {
    return type_info && LLVMCountStructElementTypes(type_info) == TYPE_INFO_FIELDS &&
           LLVMPointerSize(LLVMGetModuleDataLayout(module)) == 8;
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    LLVMValueRef assign = LLVMGetNamedFunction(module, "_FortranAAssign");
    LLVMTypeRef type_info = LLVMGetTypeByName2(LLVMGetModuleContext(module), TYPE_INFO);
    if (!assign || LLVMCountParams(assign) != 4 || !is_known_layout(module, type_info))
        return false;
    Arena *arena = arena_new();
    bool changed = false;
    each_function (function, module) {
        ValueVec calls = {0};
        each_ir_block (block, function)
            each_ir_inst (inst, block)
                if (LLVMIsACallInst(inst) && LLVMGetCalledValue(inst) == assign)
                    vec_push(arena, &calls, inst);
        if (calls.count == 0 || calls.count > MAX_IN_FUNCTION ||
            ir_has_attribute(function, "optnone") || skips_pass(function, "assignments"))
            continue;
        vec_each (call, calls)
            changed |= inline_assignment(call, type_info);
    }
    arena_free(arena);
    return changed;
}

const IrPass pass_inline_assignments = {.name = "weft-inline-assignments", .run_on_module = run};
