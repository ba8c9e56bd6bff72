/* The clamps that the tuned program is given. Conversion emits them, and the analysis on any data
 * relies on them, so both read them here. */
#include "precision/prepare/prepare.h"
#include "precision/program/flow.h"

void saturate_both_ways(Node *node) {
    node->saturation = (Saturation){true, true, node->saturation.limits, ALL_VALUES};
}

/* An edge that only false data takes brings nothing new to a phi, or to memory. */
static Bounds limits_of_use(const Node *user, const Use *use) {
    if (!is_empty(use->seen))
        return use->seen;
    return user->op == OP_STORE && storage_of(user) ? storage_of(user)->seen : user->seen;
}

bool fix_limits(Program *program) {
    bool has_margins = false;
    vec_each (node, program->nodes) {
        Saturation *saturation = &node->saturation;
        has_margins |= node->stated.has_range || node->is_implied || node->final_fields.count > 0;
        saturation->limits = range_of(node);
        if (node->is_doubted && node->is_real && !is_move(node) && !is_access(node))
            saturate_both_ways(node);
        if (is_empty(saturation->limits))
            saturation->below = saturation->above = false;
        for (unsigned i = 0; i < node->use_count; i++)
            node->uses[i].limits = limits_of_use(node, &node->uses[i]);
    }
    saturate_totals(program);
    return has_margins;
}

Saturation saturation_of_use(const Use *use) {
    /* Floating point is never clamped, so it may be outside all that was believed of it. */
    if (!is_fixed(use->node->format)) {
        Bounds limits = is_empty(use->limits) ? format_range(use->format) : use->limits;
        return (Saturation){true, true, limits, ALL_VALUES};
    }
    return (Saturation){use->is_held && use->limits.lo == use->domain.lo,
                        use->is_held && use->limits.hi == use->domain.hi, use->limits, ALL_VALUES};
}
