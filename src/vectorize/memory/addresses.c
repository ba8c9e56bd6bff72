/* Decide how each load and store finds its elements.
 *
 * An address is taken apart into a sum of terms, and put together again as a scalar base, which is
 * lane 0's address, plus the cheapest description of the other lanes: nothing, a constant stride, a
 * uniform one, or a vector of indices, 32 bits wide where that is safe.
 *
 * Extensions are pushed down to the leaves wherever a flag says that the lanes which are on do not
 * wrap. The base is then right even if lane 0 is off, and would have. */
#include "vectorize/memory/addresses.h"

#include "plan/import.h"
#include "vectorize/analysis/counters.h"
#include "vectorize/analysis/facts.h"

#include <stdlib.h>

enum { MAX_PARTS_VISITED = 96 };
static const Op NO_EXTENSION = OP_COUNT;
static const double NEARLY_ALWAYS = 0.95;

/* extension(value) * scale * factor */
typedef struct {
    Inst *value;
    Op extension;
    int64_t scale;
    Inst *factor; /* uniform and as wide as an offset; null for 1 */
} Term;

typedef struct {
    Builder *b;
    Map *counters; /* region to its iteration number */
    Inst *root;    /* the pointer */
    VEC(Term) terms;
    int64_t constant;
    unsigned visited;
} Sum;

static int64_t wrapping_product(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static Inst *build_extended(Builder *b, Inst *value, Op extension) {
    return extension == NO_EXTENSION ? value
                                     : build_cast(b, extension, value, offset_type(b->plan));
}

static bool distributes(const Inst *inst, Op extension) {
    return extension == NO_EXTENSION ||
           inst->flags & (extension == OP_SEXT ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP);
}

static Term scaled(Term term, Inst *value, int64_t scale) {
    return (Term){value, term.extension, wrapping_product(term.scale, scale), term.factor};
}

static Term multiplied(Builder *b, Term term, Inst *value, Inst *multiplier) {
    Inst *factor = build_extended(b, multiplier, term.extension);
    int64_t constant;
    if (is_constant(factor, &constant))
        return scaled(term, value, constant);
    term.value = value;
    term.factor = term.factor ? build_binary(b, OP_MUL, term.factor, factor) : factor;
    return term;
}

static void add_term(Sum *sum, Term term);

/* An inner loop's induction is its start plus a multiple of a counter that all lanes share. */
static bool split_induction(Sum *sum, Term term) {
    Inst *phi = term.value;
    if (!is_header(phi->block) || (!is_varying(phi) && term.extension == NO_EXTENSION))
        return false;
    Inst *next = value_from_latch(phi);
    if ((next->op != OP_ADD && next->op != OP_PTRADD) || !distributes(next, term.extension) ||
        (operand(next, 0) != phi && operand(next, 1) != phi))
        return false;
    Inst *step = operand(next, operand(next, 0) == phi);
    if (!is_uniform(step) || (step->block && region_contains(phi->block->region, step->block)))
        return false;
    add_term(sum, scaled(term, value_on_entry(phi), 1));
    Inst *trips = trips_so_far(sum->b->plan, sum->counters, phi->block->region);
    Term stepped = multiplied(sum->b, term, trips, step);
    stepped.extension = NO_EXTENSION;
    add_term(sum, stepped);
    return true;
}

static bool split_outer_induction(Sum *sum, Term term) {
    Plan *plan = sum->b->plan;
    if (term.extension == NO_EXTENSION || !distributes(term.value, term.extension))
        return false;
    LLVMTypeRef wide = offset_type(plan);
    Inst *iteration = build_inst(sum->b, OP_INDUCTION, wide, plan_int(plan, wide, 0),
                                 plan_int(plan, wide, 1), NULL);
    iteration->shape = (Shape){SHAPE_STRIDED, 1};
    add_term(sum, scaled(term, operand(term.value, 0), 1));
    Term stepped = multiplied(sum->b, term, iteration, operand(term.value, 1));
    stepped.extension = NO_EXTENSION;
    add_term(sum, stepped);
    return true;
}

static bool split_cast(Sum *sum, Term term) {
    Inst *cast = term.value;
    unsigned source_bits = type_bits(sum->b->plan, operand(cast, 0)->type);
    unsigned offset_bits = type_bits(sum->b->plan, offset_type(sum->b->plan));
    if (cast->op == OP_TRUNC) {
        if (term.extension == NO_EXTENSION || !distributes(cast, term.extension) ||
            source_bits > offset_bits)
            return false;
        term.extension = source_bits == offset_bits ? NO_EXTENSION : term.extension;
    } else if (cast->op == OP_SEXT && term.extension == OP_ZEXT) {
        return false;
    } else {
        term.extension = cast->flags & NON_NEGATIVE ? OP_SEXT : cast->op;
    }
    add_term(sum, scaled(term, operand(cast, 0), 1));
    return true;
}

static bool split(Sum *sum, Term term) {
    Inst *inst = term.value;
    int64_t shift;
    /* Of a uniform value, only constant offsets matter: they tell the fields of a struct apart. */
    bool adds_constant =
        (inst->op == OP_ADD || inst->op == OP_PTRADD) && is_constant(operand(inst, 1), &shift);
    if (++sum->visited > MAX_PARTS_VISITED || (is_uniform(inst) && !adds_constant))
        return false;
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_PTRADD:
        if (!distributes(inst, term.extension))
            return false;
        add_term(sum, scaled(term, operand(inst, 0), 1));
        add_term(sum, scaled(term, operand(inst, 1), inst->op == OP_SUB ? -1 : 1));
        return true;
    case OP_MUL: {
        unsigned uniform = is_uniform(operand(inst, 1));
        if (!distributes(inst, term.extension) || !is_uniform(operand(inst, uniform)))
            return false;
        add_term(sum, multiplied(sum->b, term, operand(inst, !uniform), operand(inst, uniform)));
        return true;
    }
    case OP_SHL:
        if (!distributes(inst, term.extension) || !is_constant(operand(inst, 1), &shift) ||
            (uint64_t)shift > 62)
            return false;
        add_term(sum, scaled(term, operand(inst, 0), INT64_C(1) << shift));
        return true;
    case OP_SEXT:
    case OP_ZEXT:
    case OP_TRUNC:
        return split_cast(sum, term);
    case OP_PHI:
        return split_induction(sum, term);
    case OP_INDUCTION:
        return split_outer_induction(sum, term);
    default:
        return false;
    }
}

static bool is_vector_term(Term term) {
    return is_varying(term.value) || (!is_uniform(term.value) && term.extension != NO_EXTENSION);
}

/* Narrow arithmetic on vectors is cheaper where it is than in the width of an address. */
static bool is_better_whole(const Sum *sum, Term whole, unsigned first_part) {
    unsigned moving = 0;
    bool has_vector = false, has_scaled_vector = false;
    for (unsigned i = first_part; i < sum->terms.count; i++) {
        Term part = sum->terms.items[i];
        moving += !is_uniform(part.value);
        has_vector |= is_vector_term(part);
        has_scaled_vector |= is_vector_term(part) && part.factor != whole.factor;
    }
    return whole.extension != NO_EXTENSION && (has_scaled_vector || (has_vector && moving > 1));
}

static void add_term(Sum *sum, Term term) {
    int64_t constant;
    if (!term.factor && is_constant(term.value, &constant) &&
        is_constant(build_extended(sum->b, term.value, term.extension), &constant)) {
        sum->constant =
            (int64_t)((uint64_t)sum->constant + (uint64_t)wrapping_product(constant, term.scale));
        return;
    }
    unsigned count = sum->terms.count;
    constant = sum->constant;
    if (split(sum, term) && !is_better_whole(sum, term, count))
        return;
    sum->terms.count = count;
    sum->constant = constant;
    if (type_is_pointer(term.value->type))
        sum->root = term.value;
    else
        vec_push(sum->b->plan->arena, &sum->terms, term);
}

static Inst *build_scaled(Builder *b, Inst *value, Term term) {
    if (term.factor)
        value = build_binary(b, OP_MUL, value, build_resize(b, term.factor, value->type));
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

static bool is_never_negative(const Inst *value) {
    int64_t constant;
    return (value->op == OP_LSHR && is_constant(operand(value, 1), &constant) && constant > 0) ||
           (value->op == OP_AND && is_constant(operand(value, 1), &constant) && constant >= 0);
}

static void set_indexed(Builder *b, Inst *access, Sum *sum, unsigned moving, Term only) {
    Plan *plan = b->plan;
    unsigned bits = type_bits(plan, only.value->type);
    if (moving == 1 && !only.factor && bits <= 32 &&
        (bits < 32 || only.extension != OP_ZEXT || is_never_negative(only.value))) {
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
    Guess guess;
    int64_t stride;
    if (term.factor || !guess_stride(b, index, &guess) ||
        !is_constant(build_stride(b, sum), &stride))
        return;
    stride = (int64_t)((uint64_t)stride + (uint64_t)wrapping_product(guess.stride, term.scale));
    int64_t bytes = type_bytes(plan, accessed_type(access));
    if (stride != bytes && stride != -bytes)
        return;
    Inst *address = build_ptradd(b, build_base(b, sum, true), build_scaled(b, guess.first, term));
    address = build_ptradd(b, address, plan_int(plan, offset_type(plan), sum->constant));
    vec_push(plan->arena, &lowering->versions,
             (Version){access, guess.holds, address, stride, operand(access, 0)});
}

static void add_version(Plan *plan, const PassContext *context, Version version) {
    Inst *access = version.access;
    Builder b = builder_before(plan, access);
    Arms arms = build_if(&b, version.holds, NEARLY_ALWAYS);
    Inst *general = build_copy(&arms.otherwise, access);
    Inst *contiguous = build_copy(&arms.then, access);
    set_operands(plan, contiguous, version.address, NULL);
    contiguous->access.kind = ACCESS_STRIDED;
    contiguous->access.scale = version.stride;
    if (checks_facts(context))
        build_fact_of_address(&arms.then, contiguous, version.pointer);
    if (access->op == OP_LOAD)
        inst_replace(access, join_values(&b, contiguous, general));
    else
        inst_remove(access);
}

static void lower_access(Plan *plan, Lowering *lowering, Inst *access) {
    Builder b = builder_before(plan, access);
    Sum sum = {.b = &b, .counters = &lowering->counters};
    add_term(&sum, (Term){operand(access, 0), NO_EXTENSION, 1, NULL});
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
        add_version(plan, context, version);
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
