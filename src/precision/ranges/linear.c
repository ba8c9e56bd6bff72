/* Linear forms of the values in one trip of a filter. filters.c says what they are for. */
#include "precision/ranges/analysis.h"

static Linear *new_form(Analysis *analysis, const Value *value) {
    enum { STEPS_PER_FORM = 8 };
    Linear *form = NEW(analysis->pool.arena, Linear);
    form->trip = analysis->linear_trip->id;
    form->error = value->bounds.error;
    analysis->steps += STEPS_PER_FORM;
    return form;
}

/* A rounding moves a value by no more than it adds to its error. */
static void add_rounding(Linear *form, double error) {
    form->rest = padded(form->rest, error);
    form->rest.error += error;
}

static const Linear *input_form(Analysis *analysis, const Value *value) {
    LinearTrip *trip = analysis->linear_trip;
    Linear *form = new_form(analysis, value);
    unsigned index = 0;
    while (index < trip->input_count && !(trip->inputs[index].symbol == value->symbol &&
                                          covers(trip->inputs[index].bounds, value->bounds) &&
                                          covers(value->bounds, trip->inputs[index].bounds)))
        index++;
    if (is_nearly_single(value->bounds) || index == MAX_INPUTS || !value->symbol) {
        form->rest = value->bounds;
        return form;
    }
    trip->inputs[index] = *value;
    trip->input_count += index == trip->input_count;
    form->weights[MAX_STATES + index] = 1;
    form->rest.error = value->bounds.error;
    return form;
}

const Linear *linear_form(Analysis *analysis, const Value *value) {
    const Linear *known = value->linear;
    if (!is_bounded(value->bounds) || is_empty(value->bounds) || value->bounds.error == INFINITY)
        return NULL;
    if (!known || known->trip != analysis->linear_trip->id || value->bounds.error < known->error)
        return input_form(analysis, value);
    if (value->bounds.error == known->error)
        return known;
    Linear *form = new_form(analysis, value);
    *form = *known;
    form->error = value->bounds.error;
    add_rounding(form, value->bounds.error - known->error);
    return form;
}

/* Returns the error that the term brings. */
static double add_term(Analysis *analysis, Linear *form, const Value *value, double weight) {
    const Linear *term = linear_form(analysis, value);
    for (unsigned i = 0; i < MAX_TERMS; i++)
        form->weights[i] += weight * term->weights[i];
    form->rest = sum(form->rest, product(term->rest, exactly(weight)));
    form->has_state |= term->has_state;
    return fabs(weight) * value->bounds.error;
}

/* A state whose first guess is one number is no constant. */
static bool can_weigh(const Value *value) {
    return is_nearly_single(value->bounds) && !(value->linear && value->linear->has_state);
}

const Linear *linear_result(Analysis *analysis, Op op, const Value *operands, const Value *result) {
    if ((op != OP_ADD && op != OP_SUBTRACT && op != OP_NEGATE && op != OP_MULTIPLY) ||
        result->may_be_clamped)
        return NULL;
    const Value *a = &operands[0], *b = &operands[op != OP_NEGATE];
    if (op == OP_MULTIPLY && !can_weigh(b)) {
        b = a;
        a = &operands[1];
    }
    if ((op == OP_MULTIPLY && !can_weigh(b)) || !linear_form(analysis, a) ||
        !linear_form(analysis, b) || result->bounds.error == INFINITY)
        return NULL;

    Linear *form = new_form(analysis, result);
    double inherited;
    if (op == OP_MULTIPLY) {
        inherited = add_term(analysis, form, a, (b->bounds.lo + b->bounds.hi) / 2);
        form->rest = padded(form->rest, (b->bounds.hi - b->bounds.lo) / 2 * magnitude(a->bounds));
    } else {
        inherited = add_term(analysis, form, a, op == OP_NEGATE ? -1 : 1);
        if (op != OP_NEGATE)
            inherited += add_term(analysis, form, b, op == OP_ADD ? 1 : -1);
    }
    add_rounding(form, greater(0, result->bounds.error - inherited) + 0x1p-48 * inherited);
    return form;
}
