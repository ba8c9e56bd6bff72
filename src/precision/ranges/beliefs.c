/* Narrow a value to its stated range and margin, and note where the program must then saturate.
 * On any data it is the other way round: a value is narrowed only where the program saturates. */
#include "precision/prepare/prepare.h"
#include "precision/ranges/analysis.h"

/* By which a value must exceed a range that is not `final`, for it to be believed. */
enum { INPUT_EXCESS = 256 };

Symbol clamped_symbol(Symbol symbol, Bounds limits) {
    return mix(mix(symbol, symbol_of_number(limits.lo)), symbol_of_number(limits.hi));
}

static void clamp(Value *value, const Saturation *saturation) {
    Bounds raw = value->bounds, limits = saturation->limits;
    double lo = saturation->below ? limits.lo : -INFINITY;
    double hi = saturation->above ? limits.hi : INFINITY;
    if (is_empty(raw) || (lo <= raw.lo && raw.hi <= hi))
        return;
    *value = (Value){
        .bounds = {lesser(greater(raw.lo, lo), hi), greater(lesser(raw.hi, hi), lo), raw.error},
        .symbol = value->symbol ? clamped_symbol(value->symbol, limits) : 0,
        .may_be_clamped = true};
}

static void clamp_node(const Analysis *analysis, Node *node, Value *value) {
    if (!is_fixed(node->format))
        return;
    if (analysis->is_recording)
        node->saturation.raw = hull(node->saturation.raw, value->bounds);
    clamp(value, &node->saturation);
}

static void narrow(const Analysis *analysis, Value *value, const Scalar *scalar, Bounds tolerated,
                   Saturation *saturation) {
    Bounds raw = value->bounds, stated = stated_range(scalar);
    /* On data as stated, a filter's state meets no clamp unless its error eats the margin. */
    bool is_free = !analysis->has_margins &&
                   covers(tolerated, padded((Bounds){stated.lo, stated.hi, 0}, raw.error));
    /* An annotation describes the original program, which the tuned one may leave by its error. */
    stated =
        (Bounds){stated.lo - fabs(stated.lo) * 0x1p-22, stated.hi + fabs(stated.hi) * 0x1p-22, 0};
    if (!analysis->has_margins && !scalar->is_measured)
        tolerated = overlap(tolerated, padded(stated, raw.error));
    if (is_empty(overlap(raw, tolerated)))
        return;
    value->bounds = overlap(raw, tolerated);
    if (!covers(value->bounds, raw)) {
        value->may_be_clamped |= !is_free;
        value->linear = is_free && value->linear && value->linear->has_state ? value->linear : NULL;
    }
    if (analysis->is_recording && analysis->has_margins) {
        saturation->below |= raw.lo < tolerated.lo;
        saturation->above |= raw.hi > tolerated.hi;
    }
}

static void believe_integer(const Node *node, Value *value, bool is_believed) {
    Bounds range = stated_range(&node->stated);
    double slack = lesser(value->bounds.error, 1);
    range = overlap(value->bounds, (Bounds){ceil(range.lo - slack), floor(range.hi + slack), 0});
    if (is_believed && !is_empty(range))
        value->bounds = range;
}

void believe(const Analysis *analysis, Node *node, Value *value) {
    const Scalar *stated = &node->stated;
    if (analysis->has_any_data) {
        clamp_node(analysis, node, value);
        return;
    }
    if (stated->error > value->bounds.error)
        value_add_error(value, stated->error - value->bounds.error);
    if (analysis->has_margins && node->is_doubted && node->op == OP_FROM_INTEGER &&
        !is_single(value->bounds))
        value->bounds = hull(value->bounds, with_margin(value->bounds, node->keeps_sign));
    if (analysis->has_margins && analysis->is_recording)
        node->saturation.raw = hull(node->saturation.raw, value->bounds);
    Bounds range = stated_range(stated);
    if (!stated->has_range || (!node->is_real && range.hi > integer_range(node->bits).hi))
        return;

    double size = magnitude(value->bounds), stated_size = magnitude(range);
    bool is_believed = stated->is_final || (value->is_input && size > INPUT_EXCESS * stated_size);
    value->is_input = false;
    /* A word is cheaper to clamp than a product, so that is left to the variable if it can be. */
    bool can_wait = node->op == OP_MULTIPLY && node->has_borrowed_range &&
                    size < 4 * magnitude(node->tolerated);
    if (!node->is_real)
        believe_integer(node, value, is_believed);
    else if (is_believed && !can_wait)
        narrow(analysis, value, stated, node->tolerated, &node->saturation);
}

/* Rounding may break a relation, so the tuned program is held to it. */
void believe_implied(const Analysis *analysis, Node *node, Value *value) {
    Scalar implied = {.has_range = true, .lo = node->implied.lo, .hi = node->implied.hi};
    if (node->is_implied && !analysis->has_any_data && is_bounded(node->implied) &&
        !is_empty(node->implied))
        narrow(analysis, value, &implied, with_margin(node->implied, true), &node->saturation);
}

void believe_field(const Analysis *analysis, Node *copy, const Cell *cell, Value *value) {
    Value raw = *value;
    for (unsigned i = 0; i < copy->final_fields.count; i++) {
        CopiedField *field = &copy->final_fields.items[i];
        if (field->cell != cell)
            continue;
        *value = raw;
        if (analysis->has_any_data) {
            if (is_fixed(cell->storage->format))
                clamp(value, &field->saturation);
            continue;
        }
        narrow(analysis, value, &field->stated, field->tolerated, &field->saturation);
        field->saturation.limits = field->tolerated;
        field->saturation.raw = ALL_VALUES;
    }
}

void believe_operand(const Analysis *analysis, const Use *use, Value *value) {
    if (!analysis->has_any_data) {
        if (use->is_held && !is_empty(overlap(value->bounds, use->domain)))
            value->bounds = overlap(value->bounds, use->domain);
    } else if (is_fixed(use->format) && use->node->op != OP_CONSTANT) {
        /* A NaN gets past every comparison, and then becomes either limit. */
        if (!is_fixed(use->node->format) && !is_nearly_single(value->bounds))
            value->bounds = hull(value->bounds, ALL_VALUES);
        Saturation saturation = saturation_of_use(use);
        clamp(value, &saturation);
    }
}
