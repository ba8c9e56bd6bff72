/* Copy Fortran's arrays of plain derived types in loops.
 *
 * Flang hands every such assignment to its runtime, which looks at each component of each element
 * in case one is allocatable or has a procedure. The call stays, behind tests of the descriptors
 * and of the type, most of which LLVM settles from the stores ahead of it. */
#include "bridge/loops.h"
#include "bridge/metadata.h"
#include "formats/loop_properties.h"
#include "runtime/runtime.h"
#include "runtime/stand_in.h"

enum { MAX_RANK = 4, MAX_IN_FUNCTION = 64 };
enum { TO, FROM, ARGUMENTS = 4 };

/* The fields of a type's description which say that no destruction, finalization or defined
 * assignment is needed. It has allocatable components only if it needs the first. */
static const char TYPE_INFO[] = "_QM__fortran_type_infoTderivedtype";
enum { TYPE_INFO_FIELDS = 16, FIRST_PLAINNESS_FIELD = 12, PLAINNESS_FIELDS = 3 };

typedef struct {
    LLVMValueRef base, strides[MAX_RANK];
} Walk;

typedef struct {
    const StandIn *s;
    LLVMTypeRef type_info;
    unsigned rank;
    LLVMValueRef length, extents[MAX_RANK];
    LLVMValueRef is_backward;
} Copier;

static void require_equal(const Copier *c, LLVMValueRef a, LLVMValueRef b) {
    require(c->s, LLVMIntEQ, a, b);
}

/* Returns the description of its type. */
static LLVMValueRef require_derived(const Copier *c, LLVMValueRef descriptor, unsigned rank) {
    LLVMValueRef has_addendum = number(c->s, 8, HAS_ADDENDUM);
    require_equal(c, load_field(c->s, descriptor, RANK_AT, 8), number(c->s, 8, rank));
    require_equal(c, load_field(c->s, descriptor, TYPE_CODE_AT, 8),
                  number(c->s, 8, DERIVED_TYPE_CODE));
    require_equal(c, BUILD(c->s, And, load_field(c->s, descriptor, EXTRA_AT, 8), has_addendum),
                  has_addendum);
    go_on_if(c->s, BUILD(c->s, IsNotNull, load_field(c->s, descriptor, BASE_AT, 0)), c->s->runtime);
    return load_field(c->s, descriptor, dimension_at(rank), 0);
}

/* An allocatable array of the right shape keeps its memory and its bounds. */
static void require_plain_copy(Copier *c, LLVMValueRef to, LLVMValueRef from, bool is_scalar) {
    LLVMValueRef type = require_derived(c, from, is_scalar ? 0 : c->rank);
    require_equal(c, require_derived(c, to, c->rank), type);
    go_on_if(c->s, BUILD(c->s, IsNotNull, type), c->s->runtime);
    for (unsigned i = FIRST_PLAINNESS_FIELD; i < FIRST_PLAINNESS_FIELD + PLAINNESS_FIELDS; i++)
        require_equal(c, load_field(c->s, BUILD(c->s, StructGEP2, c->type_info, type, i), 0, 8),
                      number(c->s, 8, 1));
    c->length = load_field(c->s, from, ELEMENT_BYTES_AT, 64);
    require_equal(c, load_field(c->s, to, ELEMENT_BYTES_AT, 64), c->length);
    for (unsigned i = 0; i < c->rank; i++) {
        unsigned at = dimension_at(i) + EXTENT_AT;
        c->extents[i] = load_field(c->s, to, at, 64);
        go_on_if(c->s, BUILD(c->s, ICmp, LLVMIntSGT, c->extents[i], number(c->s, 64, 0)),
                 c->s->runtime);
        if (!is_scalar)
            require_equal(c, load_field(c->s, from, at, 64), c->extents[i]);
    }
}

static Walk walk_of(const Copier *c, LLVMValueRef descriptor, bool is_scalar) {
    Walk walk = {.base = load_field(c->s, descriptor, BASE_AT, 0)};
    for (unsigned i = 0; i < c->rank; i++)
        walk.strides[i] = is_scalar ? number(c->s, 64, 0)
                                    : load_field(c->s, descriptor, dimension_at(i) + STRIDE_AT, 64);
    return walk;
}

static LLVMValueRef last_index(const Copier *c, unsigned dimension) {
    return BUILD(c->s, Sub, c->extents[dimension], number(c->s, 64, 1));
}

/* The address of its lowest byte, or the one past its highest. */
static LLVMValueRef bound_of(const Copier *c, Walk walk, bool is_upper) {
    LLVMValueRef zero = number(c->s, 64, 0), bytes = is_upper ? c->length : zero;
    for (unsigned i = 0; i < c->rank; i++) {
        LLVMValueRef reach = BUILD(c->s, Mul, walk.strides[i], last_index(c, i));
        LLVMValueRef counts = BUILD(c->s, ICmp, is_upper ? LLVMIntSGT : LLVMIntSLT, reach, zero);
        bytes = BUILD(c->s, Add, bytes, BUILD(c->s, Select, counts, reach, zero));
    }
    return offset(c->s, walk.base, bytes);
}

/* Sections that overlap can be copied in place, from one end or the other, if they are the same but
 * for their start, and rise through memory. */
static void require_safe_order(Copier *c, Walk to, Walk from) {
    LLVMValueRef are_apart = BUILD(
        c->s, Or, BUILD(c->s, ICmp, LLVMIntULE, bound_of(c, to, true), bound_of(c, from, false)),
        BUILD(c->s, ICmp, LLVMIntULE, bound_of(c, from, true), bound_of(c, to, false)));
    LLVMValueRef span = c->length, are_alike = number(c->s, 1, -1);
    for (unsigned i = 0; i < c->rank; i++) {
        are_alike = BUILD(c->s, And, are_alike,
                          BUILD(c->s, ICmp, LLVMIntEQ, to.strides[i], from.strides[i]));
        are_alike = BUILD(c->s, And, are_alike, BUILD(c->s, ICmp, LLVMIntSGE, to.strides[i], span));
        span = BUILD(c->s, Add, span, BUILD(c->s, Mul, to.strides[i], last_index(c, i)));
    }
    go_on_if(c->s, BUILD(c->s, Or, are_apart, are_alike), c->s->runtime);
    c->is_backward = BUILD(c->s, And, BUILD(c->s, Not, are_apart),
                           BUILD(c->s, ICmp, LLVMIntUGT, to.base, from.base));
}

/* Whether the first so many dimensions of both lie end to end. */
static LLVMValueRef are_contiguous(const Copier *c, Walk to, Walk from, unsigned dimensions,
                                   LLVMValueRef *bytes) {
    LLVMValueRef all = number(c->s, 1, -1);
    *bytes = c->length;
    for (unsigned i = 0; i < dimensions; i++) {
        all = BUILD(c->s, And, all, BUILD(c->s, ICmp, LLVMIntEQ, to.strides[i], *bytes));
        all = BUILD(c->s, And, all, BUILD(c->s, ICmp, LLVMIntEQ, from.strides[i], *bytes));
        *bytes = BUILD(c->s, Mul, *bytes, c->extents[i]);
    }
    return all;
}

static void copy_dimensions(const Copier *c, Walk to, Walk from, unsigned dimensions);

static LLVMValueRef element_of(const Copier *c, Walk walk, unsigned dimension, LLVMValueRef index) {
    LLVMValueRef stride = walk.strides[dimension];
    LLVMValueRef first =
        BUILD(c->s, Select, c->is_backward, BUILD(c->s, Mul, stride, last_index(c, dimension)),
              number(c->s, 64, 0));
    LLVMValueRef step = BUILD(c->s, Select, c->is_backward, BUILD(c->s, Neg, stride), stride);
    return offset(c->s, walk.base, BUILD(c->s, Add, first, BUILD(c->s, Mul, step, index)));
}

static void copy_in_loop(const Copier *c, Walk to, Walk from, unsigned dimension) {
    LLVMValueRef index = begin_loop(c->s);
    to.base = element_of(c, to, dimension, index);
    from.base = element_of(c, from, dimension, index);
    copy_dimensions(c, to, from, dimension);
    md_attach(end_loop(c->s, index, c->extents[dimension]), loop_id_kind(),
              loop_id_with_number(c->s->context, NULL, LOOP_IS_VECTORIZED, 1));
}

/* Elements of one type are the same or apart. */
static void copy_dimensions(const Copier *c, Walk to, Walk from, unsigned dimensions) {
    if (dimensions == 0) {
        LLVMBuildMemCpy(c->s->builder, to.base, 1, from.base, 1, c->length);
        return;
    }
    LLVMBasicBlockRef whole = add_block(c->s), end = add_block(c->s);
    LLVMValueRef bytes;
    go_on_if(c->s, BUILD(c->s, Not, are_contiguous(c, to, from, dimensions, &bytes)), whole);
    copy_in_loop(c, to, from, dimensions - 1);
    LLVMBuildBr(c->s->builder, end);
    LLVMPositionBuilderAtEnd(c->s->builder, whole);
    LLVMBuildMemMove(c->s->builder, to.base, 1, from.base, 1, bytes);
    LLVMBuildBr(c->s->builder, end);
    LLVMPositionBuilderAtEnd(c->s->builder, end);
}

/* Only a descriptor with an addendum can be of a derived type. */
static int rank_of_derived(LLVMValueRef call, unsigned index) {
    bool has_addendum;
    int rank = rank_on_stack(LLVMGetOperand(call, index), &has_addendum);
    return has_addendum ? rank : -1;
}

static int rank_of_assignment(LLVMValueRef call) {
    return rank_of_derived(call, TO) > 0 ? rank_of_derived(call, TO) : rank_of_derived(call, FROM);
}

static void build_copier(const StandIn *s) {
    Copier c = {s, LLVMGetTypeByName2(s->context, TYPE_INFO),
                .rank = (unsigned)rank_of_assignment(s->call)};
    bool is_scalar = rank_of_derived(s->call, FROM) == 0;
    LLVMValueRef to = argument(s, TO), from = argument(s, FROM);
    require_plain_copy(&c, to, from, is_scalar);
    Walk target = walk_of(&c, to, false), source = walk_of(&c, from, is_scalar);
    require_safe_order(&c, target, source);
    copy_dimensions(&c, target, source, c.rank);
    LLVMBuildRetVoid(s->builder);
}

static const char ASSIGN[] = "_FortranAAssign";

static bool is_of_derived_arrays(LLVMValueRef call) {
    return strcmp(ir_name(LLVMGetCalledValue(call)), ASSIGN) == 0 &&
           LLVMGetNumArgOperands(call) == ARGUMENTS && rank_of_assignment(call) >= 1 &&
           rank_of_assignment(call) <= MAX_RANK;
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    static const Replacement assign = {"assignments", ASSIGN, MAX_IN_FUNCTION, is_of_derived_arrays,
                                       build_copier};
    LLVMTypeRef type_info = LLVMGetTypeByName2(LLVMGetModuleContext(module), TYPE_INFO);
    return type_info && LLVMCountStructElementTypes(type_info) == TYPE_INFO_FIELDS &&
           replace_runtime_calls(module, &assign);
}

const IrPass pass_inline_assignments = {.name = "weft-inline-assignments", .run_on_module = run};
