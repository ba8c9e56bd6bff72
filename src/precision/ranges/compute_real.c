/* Intervals and errors of operations on reals. The roundings here mirror those in arithmetic.c. */
#include "precision/program/flow.h"
#include "precision/ranges/analysis.h"
#include "precision/runtime/kernels.h"

/* Outside its domain a function may give anything, NaN included. Only an annotation can help. */
static Value undefined(double error) {
    return (Value){.bounds = {-INFINITY, INFINITY, error > 0 ? INFINITY : 0}, .is_input = true};
}

/* `most` bounds the original program's quotient. */
static Value divided(Bounds a, Bounds b, double most) {
    double least = least_magnitude(b);
    if (least == 0)
        return undefined(a.error + b.error);
    Bounds result = product(a, between(1 / b.hi, 1 / b.lo, 0));
    double spread = a.error + times(magnitude(result), b.error);
    result.error = least > b.error ? spread / (least - b.error) : INFINITY;
    if (most < INFINITY)
        result.error = lesser(result.error, (a.error + times(most, b.error)) / least);
    return value_within(result);
}

static Value square_root(const Node *node, Bounds a) {
    /* The fixed-point routine gives zero for what rounding has made negative. */
    if (a.lo < 0 && !is_fixed(node->format) && !node->stated.has_range)
        return undefined(a.error);
    Bounds root = {sqrt(greater(a.lo, 0)), sqrt(greater(a.hi, 0)), sqrt(a.error)};
    if (root.lo > 0)
        root.error = lesser(root.error, a.error / root.lo);
    return value_within(root);
}

static bool holds_angle(Bounds a, double angle) {
    return floor((a.hi - angle) / (2 * M_PI)) >= ceil((a.lo - angle) / (2 * M_PI));
}

static Bounds wave(Bounds a, double (*function)(double), double peak) {
    if (magnitude(a) > 0x1p30)
        return (Bounds){-1, 1, a.error};
    double first = function(a.lo), last = function(a.hi);
    return (Bounds){holds_angle(a, peak + M_PI) ? -1 : lesser(first, last),
                    holds_angle(a, peak) ? 1 : greater(first, last), a.error};
}

static Bounds exponential(Bounds a, double scale) {
    Bounds power = product(a, exactly(scale));
    return between(exp(power.lo), exp(power.hi), times(exp(power.hi), expm1(power.error)));
}

static Value logarithm(Bounds a, double scale) {
    if (a.lo <= 0)
        return undefined(a.error);
    double error = a.lo > a.error ? a.error / (a.lo - a.error) : INFINITY;
    return value_within(product((Bounds){log(a.lo), log(a.hi), error}, exactly(scale)));
}

static Bounds angle(Bounds y, Bounds x) {
    double error = x.error + y.error, distance = hypot(least_magnitude(x), least_magnitude(y));
    bool meets_cut = x.lo - error <= 0 && least_magnitude(y) <= error;
    Bounds all = {-M_PI, M_PI, INFINITY};
    if (meets_cut || distance <= error)
        return x.lo >= 0 ? (Bounds){-M_PI_2, M_PI_2, INFINITY} : all;
    Bounds corners = NO_VALUES;
    for (int i = 0; i < 4; i++)
        corners = hull(corners, exactly(atan2(i & 1 ? y.lo : y.hi, i & 2 ? x.lo : x.hi)));
    corners.error = error / (distance - error);
    return corners;
}

/* A step function is off by a whole step if the error can carry the value across one. */
static Bounds stepped(Bounds a, double (*function)(double)) {
    bool is_safe = a.error == 0 || function(a.lo - a.error) == function(a.hi + a.error);
    return (Bounds){function(a.lo), function(a.hi), is_safe ? 0 : floor(a.error) + 1};
}

static Value to_integer(const Node *node, const Value *a) {
    Bounds all = integer_range(node->bits), whole = stepped(a->bounds, trunc);
    all.error = whole.error;
    bool fits = whole.lo >= all.lo && whole.hi <= all.hi;
    return (Value){.bounds = fits ? whole : all, .is_input = a->is_input};
}

static Value multiplied(const Value *a, const Value *b) {
    Bounds result = product(a->bounds, b->bounds);
    if (a->symbol == b->symbol)
        result.lo = least_magnitude(a->bounds) * least_magnitude(b->bounds);
    return value_within(between(result.lo, result.hi, result.error));
}

static Value extreme(const Value *a, const Value *b, double (*pick)(double, double)) {
    Value result = value_join(a, b);
    result.bounds.lo = pick(a->bounds.lo, b->bounds.lo);
    result.bounds.hi = pick(a->bounds.hi, b->bounds.hi);
    return result;
}

static Value exact_result(const Node *node, const Value *a, const Value *b) {
    switch (node->op) {
    case OP_ADD:
        return value_add(a, b);
    case OP_SUBTRACT:
        return value_add(a, &(Value){.bounds = negated(b->bounds), .is_input = b->is_input});
    case OP_MULTIPLY:
        return multiplied(a, b);
    case OP_DIVIDE:
        return divided(a->bounds, b->bounds,
                       node->is_implied ? 1.001 * magnitude(node->implied) : INFINITY);
    case OP_NEGATE:
        return value_within(negated(a->bounds));
    case OP_ABS:
        return value_within(absolute(a->bounds));
    case OP_MIN:
        return extreme(a, b, lesser);
    case OP_MAX:
        return extreme(a, b, greater);
    case OP_FLOOR:
        return value_within(stepped(a->bounds, floor));
    case OP_CEIL:
        return value_within(stepped(a->bounds, ceil));
    case OP_SQRT:
        return square_root(node, a->bounds);
    case OP_SIN:
        return value_within(wave(a->bounds, sin, M_PI_2));
    case OP_COS:
        return value_within(wave(a->bounds, cos, 0));
    case OP_EXP:
        return value_within(exponential(a->bounds, node->number));
    case OP_LOG:
        return logarithm(a->bounds, node->number);
    case OP_ATAN2:
        return value_within(angle(a->bounds, b->bounds));
    case OP_LIBRARY: /* tanh and erf */
        return value_within((Bounds){-1, 1, a->bounds.error * M_2_SQRTPI});
    case OP_TO_INTEGER:
        return to_integer(node, a);
    default:
        return value_within(node->opcode == LLVMUIToFP
                                ? as_unsigned(a->bounds, operand(node, 0)->bits)
                            : operand(node, 0)->bits == 1 ? negated(a->bounds)
                                                          : a->bounds);
    }
}

/* Whether the result is as arbitrary as an operand from outside was. */
static bool passes_input_on(const Node *node, const Value *a, const Value *b) {
    bool scales = node->op == OP_MULTIPLY || node->op == OP_DIVIDE || node->op == OP_NEGATE ||
                  node->op == OP_ABS || node->op == OP_SQRT || node->op == OP_EXP ||
                  node->op == OP_LOG || node->op == OP_FROM_INTEGER || node->op == OP_FLOOR ||
                  node->op == OP_CEIL;
    return scales && (a->is_input || b->is_input) && (a->is_input || is_bounded(a->bounds)) &&
           (b->is_input || is_bounded(b->bounds));
}

static void add_kernel_error(const Node *node, Value *result, const Value *a) {
    Bounds *bounds = &result->bounds, before = *bounds;
    bool is_relative = node->op == OP_DIVIDE || node->op == OP_SQRT || node->op == OP_EXP;
    double error = node->op == OP_DIVIDE || node->op == OP_SQRT ? ROUNDED_ERROR : KERNEL_ERROR;
    double unit = last_place(node->format);
    /* These first multiply their operand by a constant of 31 bits. */
    if (node->op == OP_SIN || node->op == OP_COS || node->op == OP_EXP)
        error +=
            0x1p-30 * (1 + magnitude(a->bounds) * (node->op == OP_EXP ? fabs(node->number) : 1));
    if (node->op == OP_LOG)
        error = (error + 0x1p-30 * magnitude(*bounds)) * 2;
    bounds->lo -= (is_relative ? fabs(before.lo) : 1) * error + unit;
    bounds->hi += (is_relative ? fabs(before.hi) : 1) * error + unit;
    bounds->error += (is_relative ? magnitude(before) : 1) * error + unit;
    if (is_relative) {
        bounds->lo = before.lo >= 0 ? greater(bounds->lo, 0) : bounds->lo;
        bounds->hi = before.hi <= 0 ? lesser(bounds->hi, 0) : bounds->hi;
    }
}

static bool original_rounds(const Node *node, Bounds result) {
    if (node->op == OP_FROM_INTEGER)
        return magnitude(result) * epsilon(node->bits) > 2;
    return node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY ||
           node->op >= OP_DIVIDE;
}

static double unit_of(Format format) {
    return is_fixed(format) ? last_place(format) : 0;
}

/* The slope of k / (c + exp(x)) is at most k / 4c, however large the power and its error get. */
static double error_of_logistic(const Analysis *analysis, const Node *quotient, Bounds top) {
    const Node *sum = operand(quotient, 1);
    if (sum->op != OP_ADD)
        return INFINITY;
    unsigned side = operand(sum, 1)->op == OP_CONSTANT;
    const Node *constant = operand(sum, side), *power = operand(sum, 1 - side);
    if (constant->op != OP_CONSTANT || !(constant->number > 0x1p-10) || power->op != OP_EXP ||
        power->block != quotient->block || operand(power, 0)->op == OP_CONSTANT)
        return INFINITY;
    Bounds x = analysis->values[operand(power, 0)->id].bounds;
    double c = constant->number, scale = fabs(power->number);
    double relative =
        scale * (x.error + unit_of(power->uses[0].format)) + 0x1p-21 * (1 + scale * magnitude(x));
    double absolute =
        unit_of(power->format) + 2 * unit_of(sum->format) + unit_of(quotient->uses[1].format);
    if (absolute > c / 1024)
        return INFINITY;
    return (top.error +
            1.01 * (magnitude(top) + top.error) * (relative / 4 + 0x1p-21 + absolute / c)) /
           c;
}

Value compute_real(const Analysis *analysis, Node *node, const Value *operands) {
    bool has_formats = analysis->has_formats;
    const Value *a = &operands[0], *b = &operands[node->use_count - 1];
    Value result = exact_result(node, a, b);
    result.is_input |= passes_input_on(node, a, b);
    /* An operation that may be undefined has no error bound unless the annotation holds for both.
     */
    if (!is_bounded(result.bounds) && node->stated.has_range && has_formats)
        result.bounds.error = INFINITY;
    if (node->op == OP_DIVIDE && has_formats)
        result.bounds.error =
            lesser(result.bounds.error, error_of_logistic(analysis, node, a->bounds));
    believe(analysis, node, &result);
    if (!has_formats) {
        result.bounds.error = 0;
        return result;
    }

    Format format = node->format;
    believe_implied(analysis, node, &result);
    if (original_rounds(node, result.bounds))
        value_round_real(&result, node->bits, !is_fixed(format));
    if (node->op > OP_DIVIDE) /* libm is not correctly rounded */
        value_round_real(&result, node->bits, !is_fixed(format));
    if (!is_fixed(format))
        return result;

    int exact_fraction =
        node->op == OP_MULTIPLY ? node->uses[0].format.fraction + node->uses[1].format.fraction : 0;
    if (needs_kernel(node->op))
        add_kernel_error(node, &result, a);
    else if ((node->op == OP_MULTIPLY || node->op == OP_FROM_INTEGER) &&
             format.fraction < exact_fraction)
        value_round_fixed(&result, last_place(format), rounds_result(node) ? TO_NEAREST : DOWNWARD);
    return result;
}
