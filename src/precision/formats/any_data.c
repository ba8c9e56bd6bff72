/* The proof that nothing wraps, whatever the data.
 *
 * Formats and limits come from a run that believes the annotations. But the program makes a belief
 * true only where it clamps, and a clamp has the same limits each time it is reached:
 *
 *     float v[] = {small, large};          // stays floating point
 *     for (i = 0; i < 2; i++) sum += v[i]; // clamps each term to the range of `large`
 *
 * So the program is followed once more, believing nothing but its clamps. A value that then grows a
 * little needs a wider format. One that runs away is clamped too, and keeps its accuracy. */
#include "precision/formats/formats.h"
#include "precision/prepare/prepare.h"
#include "precision/program/flow.h"
#include "precision/ranges/ranges.h"

enum { MAX_GROWTH = 8 };

static bool clamp_runaways(Program *program) {
    bool has_clamped = false;
    vec_each (node, program->nodes) {
        const Saturation *saturation = &node->saturation;
        if (!is_fixed(node->format) || !node->is_real || !is_arithmetic(node->op) ||
            is_empty(saturation->limits) || (saturation->below && saturation->above) ||
            magnitude(node->seen) <= MAX_GROWTH * magnitude(saturation->limits))
            continue;
        saturate_both_ways(node);
        has_clamped = true;
    }
    return has_clamped;
}

/* What threads may find on such data must not loosen the ranges that are reported. */
static bool analyze_on_any_data(Program *program, const Storage *before) {
    bool is_done = analyze_ranges(program, WITH_ROUNDING | ON_ANY_DATA);
    vec_each (storage, program->storages) {
        Bounds seen = storage->seen;
        *storage = before[storage_index];
        if (is_fixed(storage->format))
            storage->seen = seen;
    }
    return is_done;
}

/* No range is known for it, and so no format. */
static bool refuse_unforeseen_code(Program *program) {
    bool has_refused = false;
    vec_each (node, program->nodes) {
        if (!has_own_format(node) || !is_empty(node->saturation.limits) || is_empty(range_of(node)))
            continue;
        node->refusal = "only data outside its stated range can reach it";
        has_refused = true;
    }
    return has_refused;
}

Proof prove_on_any_data(Program *program, bool gives_up_on_misfits) {
    Storage *before = NEW_ARRAY(program->arena, Storage, program->storages.count);
    vec_each (storage, program->storages)
        before[storage_index] = *storage;
    do {
        if (!analyze_on_any_data(program, before))
            return PROOF_IS_TOO_LARGE;
    } while (clamp_runaways(program));
    if (!refuse_unforeseen_code(program) && !refuse_stalling_loops(program))
        return formats_hold(program, gives_up_on_misfits) ? PROOF_HOLDS : PROOF_FAILS;
    /* No format should grow for values that will now stay floating point. */
    return analyze_ranges(program, WITH_MARGINS | WITH_ROUNDING) ? PROOF_FAILS : PROOF_IS_TOO_LARGE;
}
