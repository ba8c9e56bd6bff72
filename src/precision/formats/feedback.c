/* Find the values that must be rounded without bias.
 *
 * Rounding down is free, and costs half a unit on average. State that feeds back may add those
 * halves up without end. Unless its error has been proved to stay small, it and all that feeds it
 * are rounded to nearest, with ties to even. */
#include "precision/formats/formats.h"
#include "precision/program/flow.h"

/* Of a value's range. Most of such a bound is floating point's own rounding. */
#define SMALL_ERROR 0x1p-14

static bool may_drift(const Node *node) {
    return node->cycle && node->is_real && is_arithmetic(node->op) && is_fixed(node->format) &&
           !(node->seen.error <= SMALL_ERROR * magnitude(node->seen));
}

bool find_drifting_state(Program *program) {
    bool *feeds_state = NEW_ARRAY(program->arena, bool, program->flow.count);
    bool has_found = false;
    vec_each (node, program->nodes) {
        feeds_state[node->id] = may_drift(node);
        has_found |= feeds_state[node->id] && !node->is_unbiased;
    }
    flood_sources(program, feeds_state);
    vec_each (node, program->nodes)
        node->is_unbiased |= feeds_state[node->id];
    return has_found;
}
