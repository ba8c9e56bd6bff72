/* Evaluate the nodes that neither touch memory nor branch, and learn from conditions. */
#include "precision/ranges/analysis.h"

enum { MAX_FACTS = 24, MAX_OPERANDS = 16, REFINEMENT_DEPTH = 3 };

Value unknown_value(const Node *node) {
    return (Value){.bounds = node->is_real ? ALL_VALUES : integer_range(node->bits),
                   .is_input = true};
}

static Value constant_address(const Node *node) {
    Object *object = node->places.count == 1 ? node->places.items[0].object : NULL;
    Value address = value_within(ALL_VALUES);
    if (object && object->global)
        address = (Value){.bounds = exactly(node->number), .object = object};
    address.symbol = mix((uintptr_t)node->ir, 3);
    return address;
}

static void apply_facts(const Analysis *analysis, Value *value) {
    for (const Fact *fact = analysis->path.facts; fact; fact = fact->earlier) {
        Bounds both = overlap(value->bounds, fact->bounds);
        if (fact->symbol != value->symbol || is_empty(both))
            continue;
        value->bounds = both;
        value->is_input &= magnitude(both) > 0x1p16;
    }
}

Value read_value(const Analysis *analysis, const Node *node) {
    if (node->op == OP_CONSTANT)
        return value_exactly(node->number);
    if (node->op == OP_ADDRESS)
        return constant_address(node);
    Value value = node->block ? analysis->values[node->id] : unknown_value(node);
    if (!node->block)
        value.symbol = mix(node->id, 4);
    if (!is_single(value.bounds)) {
        if (!node->is_real && node->bits > 0)
            value.bounds = overlap(value.bounds, integer_range(node->bits));
        apply_facts(analysis, &value);
    }
    return value;
}

static bool records(const Analysis *analysis, Format format) {
    return analysis->is_recording && (!analysis->has_any_data || is_fixed(format));
}

Value take(Analysis *analysis, const Node *user, Use *use, Value value) {
    const Node *node = use->node;
    if (!node->is_real)
        return value;
    if (analysis->linear_trip && user->op != OP_COMPARE && !needs_kernel(user->op))
        value.linear = linear_form(analysis, &value);
    if (analysis->has_formats && node->op == OP_CONSTANT && is_fixed(use->format) &&
        format_holds(use->format, value.bounds)) {
        double stored = quantized(node->number + use->nudge, use->format);
        value = value_exactly(stored);
        value.bounds.error = fabs(stored - node->number);
    } else if (analysis->has_formats) {
        value_convert(&value, node->bits, node->format, use->format, user->is_unbiased);
    }
    believe_operand(analysis, use, &value);
    if (records(analysis, use->format))
        use->seen = hull(use->seen, value.bounds);
    return value;
}

static void record(const Analysis *analysis, Node *node, const Value *value) {
    if (records(analysis, node->format) && node->is_real)
        node->seen = hull(node->seen, value->bounds);
}

void define(Analysis *analysis, Node *node, Value value) {
    record(analysis, node, &value);
    analysis->values[node->id] = named(analysis, value);
}

static Value compute(Analysis *analysis, Node *node, unsigned depth);

static bool is_pure(const Node *node) {
    bool passes_between_routines = node->use_count > 0 && operand(node, 0)->block &&
                                   operand(node, 0)->block->routine != node->block->routine;
    return node->op >= OP_COPY && node->op <= OP_LIBRARY && !passes_between_routines;
}

Value refined_value(Analysis *analysis, Node *node, unsigned depth) {
    Value before = read_value(analysis, node);
    if (!node->block || !is_pure(node) ||
        (!node->is_speculated && (depth == 0 || is_single(before.bounds))))
        return before;
    bool was_recording = analysis->is_recording;
    analysis->is_recording &= node->is_speculated;
    Value after = compute(analysis, node, depth > 0 ? depth - 1 : 0);
    Bounds both = overlap(after.bounds, before.bounds);
    after.bounds = is_empty(both) ? before.bounds : both;
    /* The original program may have taken another way, so the facts say nothing of the error. */
    value_add_error(&after, before.bounds.error > after.bounds.error
                                ? before.bounds.error - after.bounds.error
                                : 0);
    after.symbol = before.symbol;
    record(analysis, node, &after);
    analysis->is_recording = was_recording;
    return after;
}

static bool add_fact(Analysis *analysis, const Value *value, Bounds bounds) {
    Bounds both = overlap(value->bounds, bounds);
    const Fact *earlier = analysis->path.facts;
    if (is_empty(both))
        return false;
    if (covers(both, value->bounds) || (earlier && earlier->count == MAX_FACTS))
        return true;
    Fact *fact = NEW(analysis->pool.arena, Fact);
    *fact = (Fact){value->symbol, both, earlier, earlier ? earlier->count + 1 : 1};
    analysis->path.facts = fact;
    analysis->steps++;
    return true;
}

/* How far an operand may move on its way into the format of a use. */
static double conversion_slack(const Analysis *analysis, const Use *use, Bounds bounds) {
    Format from = use->node->format, to = use->format;
    if (!analysis->has_formats || (!is_fixed(from) && !is_fixed(to)))
        return 0;
    if (!is_fixed(to))
        return epsilon(use->node->bits) * lesser(magnitude(bounds), format_range(from).hi);
    return is_fixed(from) && to.fraction >= from.fraction ? 0 : last_place(to) + fabs(use->nudge);
}

bool assume_within(Analysis *analysis, const Node *node, Bounds bounds) {
    Value value = read_value(analysis, node);
    if (!add_fact(analysis, &value, bounds))
        return false;
    if (node->op == OP_ABS)
        bounds.lo = -bounds.hi;
    bool is_same_number = node->op == OP_PIN || node->op == OP_ABS ||
                          (node->op == OP_COPY && operand(node, 0)->bits <= node->bits);
    is_same_number &= !(analysis->has_any_data && value.may_be_clamped);
    if (is_same_number && is_pure(node) && node->is_real)
        assume_within(analysis, operand(node, 0),
                      padded(bounds, conversion_slack(analysis, &node->uses[0], value.bounds)));
    return true;
}

/* Where `a` must lie for its comparison with `b` to have one of these outcomes. */
static Bounds satisfying(unsigned outcomes, Bounds a, Bounds b, double gap) {
    Bounds allowed = ALL_VALUES;
    if (!(outcomes & IF_GREATER))
        allowed.hi = outcomes & IF_EQUAL ? b.hi : b.hi - gap;
    if (!(outcomes & IF_LESS))
        allowed.lo = outcomes & IF_EQUAL ? b.lo : b.lo + gap;
    if (outcomes == (IF_LESS | IF_GREATER) && is_single(b))
        allowed = (Bounds){a.lo == b.lo ? a.lo + gap : a.lo, a.hi == b.lo ? a.hi - gap : a.hi, 0};
    return allowed;
}

static unsigned mirrored(unsigned outcomes) {
    return (outcomes & IF_EQUAL) | (outcomes & IF_LESS ? IF_GREATER : 0) |
           (outcomes & IF_GREATER ? IF_LESS : 0);
}

/* `margin` lets the comparison be that much off. */
static bool assume_outcomes(Analysis *analysis, const Node *compare, unsigned outcomes,
                            double margin) {
    Value sides[] = {read_value(analysis, operand(compare, 0)),
                     read_value(analysis, operand(compare, 1))};
    bool is_real = compare->op == OP_COMPARE;
    if (sides[0].object != sides[1].object ||
        (operand(compare, 0)->is_pointer && !sides[0].object) || operand(compare, 0)->bits == 1)
        return true;
    for (unsigned i = 0; is_real && i < 2; i++)
        margin += conversion_slack(analysis, &compare->uses[i], sides[i].bounds);
    for (unsigned i = 0; i < 2; i++, outcomes = mirrored(outcomes)) {
        Bounds own = sides[i].bounds, other = sides[1 - i].bounds;
        Bounds allowed = padded(satisfying(outcomes, own, other, is_real ? 0 : 1), margin);
        if (compares_unsigned(compare)) {
            if (other.lo < 0 || (own.lo < 0 && outcomes & IF_GREATER))
                continue;
            allowed.lo = greater(allowed.lo, 0);
        }
        if (!assume_within(analysis, operand(compare, i), allowed))
            return false;
    }
    return true;
}

static bool is_constant(const Node *node, double number) {
    return node->op == OP_CONSTANT && node->number == number;
}

static bool assume_to_depth(Analysis *analysis, const Node *node, bool truth, unsigned depth) {
    if (!assume_within(analysis, node, exactly(truth)))
        return false;
    if (depth == 0)
        return true;
    if (node->op == OP_COMPARE || node->op == OP_INTEGER_COMPARE) {
        unsigned all = IF_LESS | IF_EQUAL | IF_GREATER;
        unsigned outcomes = truth ? outcomes_of(node) : all & ~outcomes_of(node);
        return outcomes == 0 || assume_outcomes(analysis, node, outcomes, 0);
    }
    if (node->op == OP_INTEGER && node->opcode == LLVMXor && is_constant(operand(node, 1), 1))
        return assume_to_depth(analysis, operand(node, 0), !truth, depth - 1);
    const Node *second = NULL;
    if (node->op == OP_INTEGER && node->opcode == (truth ? LLVMAnd : LLVMOr))
        second = operand(node, 1);
    if (node->op == OP_SELECT && is_constant(operand(node, truth ? 2 : 1), !truth))
        second = operand(node, truth ? 1 : 2);
    return !second || (assume_to_depth(analysis, operand(node, 0), truth, depth - 1) &&
                       assume_to_depth(analysis, second, truth, depth - 1));
}

bool assume(Analysis *analysis, const Node *condition, bool truth) {
    return assume_to_depth(analysis, condition, truth, 2 * REFINEMENT_DEPTH);
}

bool may_defy_ranges(const Analysis *analysis, const Node *condition) {
    return analysis->has_margins && analysis->has_formats && condition->op == OP_COMPARE &&
           !is_fixed(condition->format) &&
           !(is_single(read_value(analysis, operand(condition, 0)).bounds) &&
             is_single(read_value(analysis, operand(condition, 1)).bounds));
}

static bool is_same_number(const Analysis *analysis, const Node *a, const Node *b) {
    return read_value(analysis, a).symbol == read_value(analysis, b).symbol;
}

/* What a select adds to the error if the original program picks the other arm. That happens only
 * when the compared values are close, and then the arms of a clamp, a minimum or an absolute value
 * are close too. */
static double error_of_flip(Analysis *analysis, Node *select, unsigned depth) {
    const Node *compare = operand(select, 0);
    const Fact *facts = analysis->path.facts;
    bool was_recording = analysis->is_recording;
    analysis->is_recording = false;
    double slack = is_fixed(select->format) ? 2 * last_place(select->format) : 0;
    bool picks_operand = false;
    if (compare->op == OP_COMPARE) {
        Node *a = operand(compare, 0), *b = operand(compare, 1);
        Value left = read_value(analysis, a), right = read_value(analysis, b);
        double rounding = conversion_slack(analysis, &compare->uses[0], left.bounds) +
                          conversion_slack(analysis, &compare->uses[1], right.bounds);
        bool is_ordering = (outcomes_of(compare) & IF_LESS) != (outcomes_of(compare) & IF_GREATER)
                                                                   << 1;
        for (unsigned i = 1; i <= 2; i++)
            picks_operand |= is_ordering && is_same_number(analysis, a, operand(select, i)) &&
                             is_same_number(analysis, b, operand(select, 3 - i));
        slack += rounding;
        assume_outcomes(analysis, compare, IF_EQUAL,
                        left.bounds.error + right.bounds.error + rounding);
    }
    Bounds first = refined_value(analysis, operand(select, 1), depth).bounds;
    Bounds second = refined_value(analysis, operand(select, 2), depth).bounds;
    analysis->path.facts = facts;
    analysis->is_recording = was_recording;
    return slack + (picks_operand ? 0 : greater(first.hi - second.lo, second.hi - first.lo));
}

static Value compute_select(Analysis *analysis, Node *node, unsigned depth) {
    Value condition = read_value(analysis, operand(node, 0)), result = value_within(NO_VALUES);
    const Fact *facts = analysis->path.facts;
    double arm_error = 0;
    for (unsigned arm = 1; arm <= 2; arm++) {
        bool is_possible = assume(analysis, operand(node, 0), arm == 1);
        if (!is_possible)
            analysis->path.facts = facts;
        if (is_possible || may_defy_ranges(analysis, operand(node, 0))) {
            Value value = refined_value(analysis, operand(node, arm), depth);
            value = take(analysis, node, &node->uses[arm], value);
            result = value_join(&result, &value);
        }
        analysis->path.facts = facts;
        arm_error = greater(arm_error, read_value(analysis, operand(node, arm)).bounds.error);
    }
    if (is_empty(result.bounds))
        result = read_value(analysis, operand(node, 1));
    if (condition.bounds.error > 0) {
        double missing = arm_error > result.bounds.error ? arm_error - result.bounds.error : 0;
        value_add_error(&result, node->is_pointer ? INFINITY
                                                  : missing + error_of_flip(analysis, node, depth));
    }
    return result;
}

static Value compute_copy(Analysis *analysis, Node *node, Value value) {
    believe(analysis, node, &value);
    value = take(analysis, node, &node->uses[0], value);
    if (analysis->has_formats && node->is_real && node->bits < operand(node, 0)->bits) {
        value_round_real(&value, node->bits, !is_fixed(node->format));
        value.symbol = mix(value.symbol, node->bits);
    }
    return value;
}

static Value take_operand(Analysis *analysis, Node *node, unsigned index, unsigned depth) {
    Use *use = &node->uses[index];
    Value value = refined_value(analysis, use->node, depth);
    bool needs_size = node->op == OP_LOG || (node->op == OP_DIVIDE && index == 1);
    double least = needs_size && !analysis->has_formats ? implied_least(analysis, &value) : 0;
    if (least > 0 && least > value.bounds.lo && least <= value.bounds.hi) {
        value.bounds.lo = least;
        use->is_implied = true;
    }
    return take(analysis, node, use, value);
}

static void apply_relations(Analysis *analysis, Node *node, const Value *operands, Value *result) {
    const Value *a = &operands[0], *b = &operands[node->use_count - 1];
    Bounds both = overlap(result->bounds, implied_range(analysis, node->op, a, b));
    if (!is_empty(both) && !covers(both, result->bounds)) {
        result->bounds = both;
        result->is_input = false;
        node->is_implied = true;
    }
    if (analysis->is_recording)
        node->implied = hull(node->implied, result->bounds);
    if ((node->keeps_sign || node->op == OP_DIVIDE) && (node->op != OP_EXP || node->number > 0))
        note_definition(analysis, node->op, result, a, b);
}

/* Notes a > b ? a : b, in any of its spellings. */
static void note_maximum(Analysis *analysis, const Node *select) {
    const Node *compare = operand(select, 0);
    unsigned ordering = compare->op == OP_COMPARE ? outcomes_of(compare) & ~(unsigned)IF_EQUAL : 0;
    if (ordering != IF_GREATER && ordering != IF_LESS)
        return;
    const Node *larger = operand(compare, ordering == IF_LESS),
               *smaller = operand(compare, ordering != IF_LESS);
    Value a = read_value(analysis, larger), b = read_value(analysis, smaller);
    if (is_same_number(analysis, larger, operand(select, 1)) &&
        is_same_number(analysis, smaller, operand(select, 2)))
        note_definition(analysis, OP_MAX, &analysis->values[select->id], &a, &b);
}

static Value compute(Analysis *analysis, Node *node, unsigned depth) {
    analysis->steps++;
    if (node->op == OP_SELECT)
        return compute_select(analysis, node, depth);
    if (node->use_count > MAX_OPERANDS)
        return unknown_value(node);
    if (node->op == OP_COPY || node->op == OP_PIN)
        return compute_copy(analysis, node, refined_value(analysis, operand(node, 0), depth));

    Value operands[MAX_OPERANDS];
    Symbol symbol =
        mix(mix((node->op * 256 + node->opcode) * 4 + 2 * node->is_unbiased + node->is_term,
                node->bits * 256 + node->format.fraction),
            symbol_of_number(node->number));
    for (unsigned i = 0; i < node->use_count; i++) {
        operands[i] = take_operand(analysis, node, i, depth);
        symbol = mix(symbol, operands[i].symbol + (Symbol)node->uses[i].scale);
    }
    Value result = node->op == OP_INTEGER  ? compute_integer(node, operands)
                   : node->op == OP_OFFSET ? compute_offset(node, operands)
                   : node->op == OP_COMPARE || node->op == OP_INTEGER_COMPARE
                       ? compute_comparison(node, operands)
                       : compute_real(analysis, node, operands);
    if (node->op != OP_INTEGER || !result.symbol)
        result.symbol = symbol;
    if (analysis->has_any_data && result.may_be_clamped)
        result.symbol = clamped_symbol(symbol, node->saturation.limits);
    if (node->is_real)
        result.linear =
            analysis->linear_trip ? linear_result(analysis, node->op, operands, &result) : NULL;
    if (node->is_real && !analysis->has_formats)
        apply_relations(analysis, node, operands, &result);
    /* All threads' parts together are still a value of the variable that they are combined in. */
    if (node->is_tied) {
        Bounds total = overlap(result.bounds, storage_of(node->users.items[0])->assumed);
        result.bounds = is_empty(total) ? exactly(0) : total;
    }
    return result;
}

static Value evaluate_unknown(Analysis *analysis, Node *node) {
    Value result = unknown_value(node);
    const char *callee = callee_name(node->ir);
    analysis->writes++;
    if (node->op == OP_INERT) {
        if (is_one_of(callee, "rand omp_get_*"))
            result.bounds.lo = 0;
        return result;
    }
    /* What is not followed may be tuned code, or may magnify an error in its operands. */
    bool is_call = LLVMIsACallInst(node->ir) || LLVMIsAInvokeInst(node->ir);
    bool has_error = is_call && node->is_real && analysis->has_formats &&
                     (!*callee || !LLVMIsDeclaration(LLVMGetCalledValue(node->ir)));
    for (unsigned i = 0; i < node->use_count; i++)
        has_error |= operand(node, i)->bits > 0 && !node->uses[i].from &&
                     read_value(analysis, operand(node, i)).bounds.error > 0;
    result.bounds.error = has_error ? INFINITY : 0;
    return result;
}

void evaluate(Analysis *analysis, Node *node) {
    if (node->op == OP_OPAQUE || node->op == OP_INERT) {
        analysis->steps++;
        Value value = evaluate_unknown(analysis, node);
        believe(analysis, node, &value);
        define(analysis, node, value);
        return;
    }
    /* A speculated node is recorded by its select, under the condition that picks it. */
    bool was_recording = analysis->is_recording;
    analysis->is_recording &= !node->is_speculated;
    Value value = compute(analysis, node, node->op == OP_SELECT ? REFINEMENT_DEPTH : 0);
    if (node->op == OP_COMPARE && value.bounds.error > 0 && was_recording)
        node->may_flip = true;
    define(analysis, node, value);
    if (node->op == OP_SELECT && node->is_real && node->keeps_sign && !analysis->has_formats)
        note_maximum(analysis, node);
    analysis->is_recording = was_recording;
}
