/* Decide how each load and store finds its elements.
 *
 * An address's affine form is put together again as a scalar base, which is
 * lane 0's address, plus the cheapest description of the other lanes: nothing, a constant stride, a
 * uniform one, or a vector of indices, 32 bits wide where that is safe.
 *
 * The form holds for the lanes that are on, so the base is right even if lane 0 is off and would
 * have wrapped. */
#include "plan/import.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/ranges.h"
#include "vectorize/analysis/spans.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/legality/facts.h"
#include "vectorize/version/versioner.h"

#include <stdlib.h>

static const double NEARLY_ALWAYS = 0.95;

/* An affine form whose counts have been built, and whose terms have one factor at most. */
typedef struct {
    Inst *root; /* the pointer */
    VEC(Term) terms;
    int64_t constant;
} Sum;

static Inst *build_extended(Builder *b, Inst *value, Op extension) {
    return extension == NO_EXTENSION ? value
                                     : build_cast(b, extension, value, offset_type(b->plan));
}

static Inst *build_count(Builder *b, Map *counters, Region *loop) {
    Plan *plan = b->plan;
    if (loop)
        return trips_so_far(plan, counters, loop);
    LLVMTypeRef wide = offset_type(plan);
    Inst *iteration =
        build_inst(b, OP_INDUCTION, wide, plan_int(plan, wide, 0), plan_int(plan, wide, 1), NULL);
    iteration->shape = (Shape){SHAPE_STRIDED, 1};
    return iteration;
}

static Inst *build_product(Builder *b, const Factor *factor) {
    Inst *value = build_extended(b, factor->value, factor->extension);
    return factor->next ? build_binary(b, OP_MUL, value, build_product(b, factor->next)) : value;
}

static Sum build_sum(Builder *b, Map *counters, const Affine *address) {
    Sum sum = {.constant = address->constant};
    vec_each (term, address->terms) {
        term.value = term.value ?: build_count(b, counters, term.loop);
        if (term.factors) {
            Factor *product = NEW(b->plan->arena, Factor);
            *product = (Factor){build_product(b, term.factors), NO_EXTENSION, NULL};
            term.factors = product;
        }
        if (type_is_pointer(term.value->type))
            sum.root = term.value;
        else
            vec_push(b->plan->arena, &sum.terms, term);
    }
    return sum;
}

static Inst *build_scaled(Builder *b, Inst *value, Term term) {
    if (term.factors)
        value = build_binary(b, OP_MUL, value, build_resize(b, term.factors->value, value->type));
    return build_binary_int(b, OP_MUL, value, term.scale);
}

static Inst *build_first_lane(Builder *b, Inst *value) {
    return is_uniform(value) ? value : build_inst(b, OP_FIRST_LANE, value->type, value, NULL, NULL);
}

/* Terms that change least often come first, which leaves LLVM the most to hoist. */
static int compare_terms(const void *left, const void *right) {
    const Inst *a = ((const Term *)left)->value, *b = ((const Term *)right)->value;
    unsigned depth_a = a->block ? 1 + (a->block->region ? a->block->region->depth : 0) : 0;
    unsigned depth_b = b->block ? 1 + (b->block->region ? b->block->region->depth : 0) : 0;
    if (depth_a != depth_b)
        return depth_a < depth_b ? -1 : 1;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    int64_t scale_a = ((const Term *)left)->scale, scale_b = ((const Term *)right)->scale;
    return (scale_a > scale_b) - (scale_a < scale_b);
}

/* The pointer and the scalar terms; of those that move from lane to lane, only if asked. */
static Inst *build_base(Builder *b, const Sum *sum, bool with_strided) {
    Inst *base = build_first_lane(b, sum->root);
    vec_each (term, sum->terms) {
        if (is_vector_term(term) || (!with_strided && !is_uniform(term.value)))
            continue;
        Inst *value = build_extended(b, build_first_lane(b, term.value), term.extension);
        base = build_ptradd(b, base, build_scaled(b, value, term));
    }
    return base;
}

static void set_operands(Plan *plan, Inst *access, Inst *address, Inst *second) {
    InstVec operands = {0};
    vec_push(plan->arena, &operands, address);
    if (second)
        vec_push(plan->arena, &operands, second);
    if (access->op == OP_STORE)
        vec_push(plan->arena, &operands, stored_value(access));
    access->operands = operands;
}

/* The constant goes on last, so that the fields of a struct share the rest. */
static void set_address(Builder *b, Inst *access, const Sum *sum, Inst *base, AccessKind kind,
                        int64_t scale, Inst *second) {
    Plan *plan = b->plan;
    set_operands(plan, access,
                 build_ptradd(b, base, plan_int(plan, offset_type(plan), sum->constant)), second);
    access->access.kind = kind == ACCESS_STRIDED && scale == 0 ? ACCESS_UNIFORM : kind;
    access->access.scale = scale;
}

/* The part of the distance between lanes that comes from the scalar terms. */
static Inst *build_stride(Builder *b, const Sum *sum) {
    Inst *stride = plan_int(b->plan, offset_type(b->plan), stride_of(sum->root));
    vec_each (term, sum->terms) {
        Inst *own =
            plan_int(b->plan, stride->type, is_vector_term(term) ? 0 : stride_of(term.value));
        stride = build_binary(b, OP_ADD, stride, build_scaled(b, own, term));
    }
    return stride;
}

/* Every offset within such an object fits in 32 bits, however it is computed. */
static bool is_small_object(const Plan *plan, const Inst *root) {
    if (root->op == OP_PRIVATE)
        return true;
    LLVMValueRef global = root->op == OP_INPUT ? LLVMIsAGlobalVariable(root->origin) : NULL;
    return global && is_defined_for_good(global) &&
           LLVMABISizeOfType(plan->layout, LLVMGlobalGetValueType(global)) <= INT32_MAX;
}

/* Counted from the object's start, in units of `scale`, where that is how the index is made. */
static void set_narrow_index(Builder *b, Inst *access, Sum *sum, int64_t scale) {
    Plan *plan = b->plan;
    Inst *index = plan_int(plan, int_type(plan, 32), sum->constant / scale);
    vec_each (term, sum->terms) {
        term.scale /= scale;
        Inst *value =
            build_truncated(b, build_extended(b, term.value, term.extension), index->type);
        index = build_binary(b, OP_ADD, index, build_scaled(b, value, term));
    }
    sum->constant %= scale;
    set_address(b, access, sum, sum->root, ACCESS_INDEXED, scale, index);
}

static int64_t common_scale(const Sum *sum, bool of_all_terms) {
    int64_t scale = 8;
    vec_each (term, sum->terms)
        while ((of_all_terms || !is_uniform(term.value)) && term.scale % scale != 0)
            scale /= 2;
    return scale;
}

static void set_indexed(Builder *b, Inst *access, Sum *sum, unsigned moving, Term only) {
    Plan *plan = b->plan;
    unsigned bits = type_bits(plan, only.value->type);
    if (moving == 1 && !only.factors && bits <= 32 &&
        (bits < 32 || only.extension != OP_ZEXT || range_of_integer(plan, only.value).least >= 0)) {
        Op extension = only.extension == OP_ZEXT ? OP_ZEXT : OP_SEXT;
        set_address(b, access, sum, build_base(b, sum, false), ACCESS_INDEXED, only.scale,
                    build_cast(b, extension, only.value, int_type(plan, 32)));
        return;
    }
    if (is_small_object(plan, sum->root)) {
        set_narrow_index(b, access, sum, common_scale(sum, true));
        return;
    }
    int64_t scale = moving == 1 && only.scale ? only.scale : common_scale(sum, false);
    Inst *index = plan_int(plan, offset_type(plan), 0);
    vec_each (term, sum->terms) {
        if (is_uniform(term.value))
            continue;
        term.scale = term.scale == scale ? 1 : term.scale / scale;
        index = build_binary(b, OP_ADD, index,
                             build_scaled(b, build_extended(b, term.value, term.extension), term));
    }
    set_address(b, access, sum, build_base(b, sum, false), ACCESS_INDEXED, scale, index);
}

/* An access whose one vector term is strided whenever a test at run time says so. */
typedef struct {
    Inst *access, *holds;
    Inst *address; /* of lane 0, in that case */
    int64_t stride;
    Inst *pointer; /* of each lane, as the source has it */
} Version;

typedef struct {
    Map counters;
    VEC(Version) versions;
} Lowering;

static void plan_version(Builder *b, Lowering *lowering, Inst *access, const Sum *sum, Term term) {
    Plan *plan = b->plan;
    Inst *index = build_extended(b, term.value, term.extension);
    index->shape = (Shape){SHAPE_VARYING, 0};
    Span lanes = span_of_lanes(*b);
    const Ends *guess = term.factors ? NULL : find_ends(&lanes, index);
    int64_t stride;
    if (!guess || !is_constant(build_stride(b, sum), &stride))
        return;
    stride = (int64_t)((uint64_t)stride + (uint64_t)guess->stride * (uint64_t)term.scale);
    int64_t bytes = type_bytes(plan, accessed_type(access));
    if (stride != bytes && stride != -bytes)
        return;
    Inst *address = build_ptradd(b, build_base(b, sum, true), build_scaled(b, guess->first, term));
    address = build_ptradd(b, address, plan_int(plan, offset_type(plan), sum->constant));
    Inst *holds = build_inst(b, OP_GUESS, guess->holds->type, guess->holds, NULL, NULL);
    vec_push(plan->arena, &lowering->versions,
             (Version){access, holds, address, stride, operand(access, 0)});
}

static void add_contiguous_version(Plan *plan, const PassContext *context, Version version) {
    InstVec copies = add_version_of_accesses(plan, version.access, (InstVec){&version.access, 1, 1},
                                             version.holds, true, NEARLY_ALWAYS);
    vec_each (contiguous, copies) {
        set_operands(plan, contiguous, version.address, NULL);
        contiguous->access.kind = ACCESS_STRIDED;
        contiguous->access.scale = version.stride;
        Builder b = builder_after(plan, contiguous);
        if (checks_facts(context))
            build_fact_of_address(&b, contiguous, version.pointer);
    }
}

static void lower_access(Plan *plan, Lowering *lowering, Inst *access) {
    Builder b = builder_before(plan, access);
    Sum sum = build_sum(&b, &lowering->counters, affine_in_lanes(plan, operand(access, 0)));
    if (sum.terms.count > 1)
        qsort(sum.terms.items, sum.terms.count, sizeof(Term), compare_terms);

    unsigned vectors = 0, moving = 0;
    Term vector = {0};
    vec_each (term, sum.terms) {
        moving += !is_uniform(term.value);
        vectors += is_vector_term(term);
        vector = is_vector_term(term) ? term : vector;
    }
    if (is_varying(sum.root) || (vectors > 0 && !is_uniform(sum.root)))
        return;
    if (vectors == 1)
        plan_version(&b, lowering, access, &sum, vector);
    if (vectors > 0) {
        set_indexed(&b, access, &sum, moving, vector);
        return;
    }
    int64_t constant = 0;
    Inst *stride = build_stride(&b, &sum);
    bool is_fixed = is_constant(stride, &constant);
    set_address(&b, access, &sum, build_base(&b, &sum, true),
                is_fixed ? ACCESS_STRIDED : ACCESS_SPACED, constant, is_fixed ? NULL : stride);
}

static bool run(Plan *plan, const PassContext *context) {
    Lowering lowering = {0};
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (!is_access(inst))
                continue;
            Inst *pointer = operand(inst, 0);
            Builder b = builder_before(plan, inst);
            lower_access(plan, &lowering, inst);
            if (checks_facts(context) && plan->searched.count == 0)
                build_fact_of_address(&b, inst, pointer);
            if (is_in_access_group(inst->origin, context->request->nontemporal_group))
                inst->flags |= NONTEMPORAL;
        }
    }
    /* Branches come last: taking addresses apart relies on the flow as it was analyzed. */
    vec_each (version, lowering.versions)
        add_contiguous_version(plan, context, version);
    return true;
}

const Pass pass_addresses = {
    .form = FORM_SCALAR,
    .after = ARRAYS_PRIVATIZED,
    .before = ADDRESSES_SPLIT,
    .reaches = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .run = run,
};
