#include "vectorize/analysis/affine.h"

#include "vectorize/analysis/cache.h"

enum { MAX_TERMS = 32 }; /* a longer sum stays whole */

/* Values that stand still along it stay whole. */
typedef struct {
    const Region *loop; /* null for the lanes */
    bool ignores_borders;
} Axis;

typedef struct Form {
    Axis axis;
    Op extension;
    Affine affine;
    bool has_step; /* along a loop */
    int64_t step;
    struct Form *next; /* of the same value */
} Form;

typedef struct {
    Plan *plan;
    Axis axis;
    unsigned depth;
} Splitter;

static const Form *form_of(Splitter *s, Inst *value, Op extension);

static int64_t wrapping_sum(int64_t a, int64_t b, int64_t times) {
    return (int64_t)((uint64_t)a + (uint64_t)b * (uint64_t)times);
}

static bool is_extended_constant(const Inst *value, Op extension, int64_t *constant) {
    if (!is_constant(value, constant))
        return false;
    if (extension == OP_ZEXT)
        *constant = (int64_t)LLVMConstIntGetZExtValue(value->origin);
    return true;
}

static bool are_alike(Term a, Term b) {
    const Factor *x = a.factors, *y = b.factors;
    for (; x && y && x->value == y->value && x->extension == y->extension; x = x->next)
        y = y->next;
    return a.value == b.value && a.loop == b.loop && a.extension == b.extension && !x && !y;
}

static void add_term(Plan *plan, Affine *sum, Term term) {
    vec_each (other, sum->terms) {
        if (!are_alike(term, other))
            continue;
        sum->terms.items[other_index].scale = wrapping_sum(other.scale, term.scale, 1);
        return;
    }
    vec_push(plan->arena, &sum->terms, term);
}

static void add_scaled(Plan *plan, Affine *sum, const Affine *part, int64_t scale) {
    sum->constant = wrapping_sum(sum->constant, part->constant, scale);
    vec_each (term, part->terms) {
        term.scale = wrapping_sum(0, term.scale, scale);
        add_term(plan, sum, term);
    }
}

static void add_product(Plan *plan, Affine *sum, const Affine *part, Inst *factor, Op extension) {
    int64_t constant;
    if (is_extended_constant(factor, extension, &constant)) {
        add_scaled(plan, sum, part, constant);
        return;
    }
    if (part->constant != 0)
        add_term(plan, sum, (Term){factor, NULL, extension, part->constant, NULL});
    vec_each (term, part->terms) {
        Factor *factors = NEW(plan->arena, Factor);
        *factors = (Factor){factor, extension, term.factors};
        term.factors = factors;
        add_term(plan, sum, term);
    }
}

static const Affine *part_of(Splitter *s, const Inst *inst, unsigned index, Op extension) {
    return &form_of(s, operand(inst, index), extension)->affine;
}

static bool distributes(const Inst *inst, Op extension) {
    return extension == NO_EXTENSION ||
           inst->flags & (extension == OP_SEXT ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP);
}

static void add_induction(Splitter *s, Affine *sum, Inst *start, Inst *step, Region *loop,
                          Op extension) {
    Term count = {NULL, loop, NO_EXTENSION, 1, NULL};
    add_scaled(s->plan, sum, &form_of(s, start, extension)->affine, 1);
    add_product(s->plan, sum, &(Affine){{&count, 1, 1}, 0}, step, extension);
}

/* An inner loop's induction is its start plus a multiple of a count that all lanes share. */
static bool split_phi(Splitter *s, Inst *phi, Op extension, Affine *sum) {
    Region *loop = phi->block->region;
    if (!is_header(phi->block) ||
        (s->axis.loop ? loop != s->axis.loop : !is_varying(phi) && extension == NO_EXTENSION))
        return false;
    Inst *next = value_from_latch(phi);
    if ((next->op != OP_ADD && next->op != OP_PTRADD) || !distributes(next, extension) ||
        (operand(next, 0) != phi && operand(next, 1) != phi))
        return false;
    Inst *step = operand(next, operand(next, 0) == phi);
    if (!is_uniform(step) || !is_fixed_in(loop, step))
        return false;
    add_induction(s, sum, value_on_entry(phi), step, loop, extension);
    return true;
}

/* A flag says nothing of the trips in which its instruction does not run, so along a loop an
 * extension stays where it is. */
static bool split_cast(Splitter *s, const Inst *cast, Op extension, Affine *sum) {
    unsigned source_bits = type_bits(s->plan, operand(cast, 0)->type);
    unsigned offset_bits = type_bits(s->plan, offset_type(s->plan));
    if (cast->op == OP_TRUNC) {
        if (!distributes(cast, extension) || source_bits > offset_bits)
            return false;
        extension = source_bits == offset_bits ? NO_EXTENSION : extension;
    } else if (s->axis.loop || (cast->op == OP_SEXT && extension == OP_ZEXT)) {
        return false;
    } else {
        extension = cast->flags & NON_NEGATIVE ? OP_SEXT : cast->op;
    }
    *sum = *part_of(s, cast, 0, extension);
    return true;
}

static Inst *without_border(const Inst *value) {
    unsigned first = value->op == OP_SELECT;
    bool clamps = value->op == OP_SELECT || is_intrinsic(value, "llvm.smin") ||
                  is_intrinsic(value, "llvm.smax") || is_intrinsic(value, "llvm.umin");
    if (!clamps && value->op != OP_AND && value->op != OP_UREM && value->op != OP_SREM)
        return NULL;
    if (is_uniform(operand(value, first + 1)))
        return operand(value, first);
    return clamps && is_uniform(operand(value, first)) ? operand(value, first + 1) : NULL;
}

static bool has_constant_offset(const Inst *inst) {
    int64_t constant;
    while ((inst->op == OP_MUL || inst->op == OP_SHL) && is_constant(operand(inst, 1), &constant))
        inst = operand(inst, 0);
    return (inst->op == OP_ADD || inst->op == OP_PTRADD) &&
           is_constant(operand(inst, 1), &constant);
}

/* Of a uniform value, only constant offsets matter. */
static bool stands_still(const Splitter *s, const Inst *inst) {
    if (s->axis.loop)
        return is_fixed_in(s->axis.loop, inst);
    return is_uniform(inst) && !has_constant_offset(inst);
}

static bool split(Splitter *s, Inst *inst, Op extension, Affine *sum) {
    Plan *plan = s->plan;
    int64_t shift;
    if (stands_still(s, inst) || (op_is(inst->op, BINARY) && !distributes(inst, extension)))
        return false;
    if (s->axis.ignores_borders && without_border(inst)) {
        *sum = form_of(s, without_border(inst), extension)->affine;
        return true;
    }
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_PTRADD:
        add_scaled(plan, sum, part_of(s, inst, 0, extension), 1);
        add_scaled(plan, sum, part_of(s, inst, 1, extension), inst->op == OP_SUB ? -1 : 1);
        return true;
    case OP_MUL: {
        unsigned uniform = is_uniform(operand(inst, 1));
        if (!is_uniform(operand(inst, uniform)))
            return false;
        add_product(plan, sum, part_of(s, inst, !uniform, extension), operand(inst, uniform),
                    extension);
        return true;
    }
    case OP_SHL:
        if (!is_constant(operand(inst, 1), &shift) || (uint64_t)shift > 62)
            return false;
        add_scaled(plan, sum, part_of(s, inst, 0, extension), INT64_C(1) << shift);
        return true;
    case OP_SEXT:
    case OP_ZEXT:
    case OP_TRUNC:
        return split_cast(s, inst, extension, sum);
    case OP_PHI:
        return split_phi(s, inst, extension, sum);
    case OP_INDUCTION:
        if (extension == NO_EXTENSION || !distributes(inst, extension))
            return false;
        add_induction(s, sum, operand(inst, 0), operand(inst, 1), NULL, extension);
        return true;
    default:
        return false;
    }
}

/* Narrow arithmetic on vectors is cheaper where it is than in the width of an address. */
static bool is_better_whole(const Affine *parts, Op extension) {
    unsigned moving = 0;
    bool has_vector = false, has_scaled_vector = false;
    vec_each (part, parts->terms) {
        moving += !is_uniform_term(part);
        has_vector |= is_vector_term(part);
        has_scaled_vector |= is_vector_term(part) && part.factors;
    }
    return parts->terms.count > MAX_TERMS ||
           (extension != NO_EXTENSION && (has_scaled_vector || (has_vector && moving > 1)));
}

static bool has_no_step(Splitter *s, Inst *value) {
    const Form *form = form_of(s, value, NO_EXTENSION);
    return form->has_step && form->step == 0;
}

static bool find_step_of_whole(Splitter *s, Inst *value, int64_t *step) {
    if (is_fixed_in(s->axis.loop, value))
        return true;
    if (value->op == OP_FREEZE || value->op == OP_FIRST_LANE) {
        const Form *form = form_of(s, operand(value, 0), NO_EXTENSION);
        *step = form->step;
        return form->has_step;
    }
    bool is_fixed = op_is(value->op, PURE) && value->op != OP_ESCAPE;
    for (unsigned i = 0; is_fixed && i < value->operands.count; i++)
        is_fixed = has_no_step(s, operand(value, i));
    return is_fixed;
}

static bool find_step_of_sum(Splitter *s, const Affine *sum, int64_t *step) {
    vec_each (term, sum->terms) {
        const Form *own = term.value ? form_of(s, term.value, NO_EXTENSION) : NULL;
        int64_t own_step = own ? own->step : 1;
        if (own && !own->has_step)
            return false;
        for (const Factor *factor = term.factors; factor; factor = factor->next)
            if (own_step != 0 || !has_no_step(s, factor->value))
                return false;
        *step = wrapping_sum(*step, own_step, term.scale);
    }
    return true;
}

static void find_form(Splitter *s, Inst *value, Form *form) {
    Affine parts = {0};
    bool may_go_deeper = s->depth++ < MAX_EXPRESSION_DEPTH;
    if (is_extended_constant(value, form->extension, &parts.constant) ||
        (may_go_deeper && split(s, value, form->extension, &parts) &&
         !is_better_whole(&parts, form->extension))) {
        form->affine = parts;
        form->has_step = s->axis.loop && find_step_of_sum(s, &parts, &form->step);
    } else {
        add_term(s->plan, &form->affine, (Term){value, NULL, form->extension, 1, NULL});
        form->has_step = s->axis.loop && may_go_deeper && find_step_of_whole(s, value, &form->step);
    }
    s->depth--;
}

static const Form *form_of(Splitter *s, Inst *value, Op extension) {
    Map *forms = &answers_of(s->plan)->forms;
    for (const Form *known = map_get(forms, value); known; known = known->next)
        if (known->extension == extension && known->axis.loop == s->axis.loop &&
            known->axis.ignores_borders == s->axis.ignores_borders)
            return known;
    Form *form = NEW(s->plan->arena, Form);
    *form = (Form){.axis = s->axis, .extension = extension};
    find_form(s, value, form);
    form->next = map_get(forms, value);
    map_put(s->plan->arena, forms, value, form);
    return form;
}

const Affine *affine_in_lanes(Plan *plan, Inst *value) {
    return &form_of(&(Splitter){.plan = plan}, value, NO_EXTENSION)->affine;
}

const Affine *affine_without_borders(Plan *plan, Inst *value) {
    return &form_of(&(Splitter){plan, {.ignores_borders = true}, 0}, value, NO_EXTENSION)->affine;
}

bool find_distance(const Affine *a, const Affine *b, int64_t *distance) {
    unsigned shared = 0;
    vec_each (term, a->terms)
        vec_each (other, b->terms)
            shared += are_alike(term, other) && term.scale == other.scale;
    *distance = wrapping_sum(a->constant, b->constant, -1);
    return shared == a->terms.count && shared == b->terms.count;
}

bool find_step(Plan *plan, const Region *loop, Inst *value, int64_t *step) {
    const Form *form = form_of(&(Splitter){plan, {.loop = loop}, 0}, value, NO_EXTENSION);
    *step = form->step;
    return form->has_step;
}
