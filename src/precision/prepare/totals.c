/* Sums and products that threads make in parts, and then combine.
 *
 * A `final` range describes the total in the order of the source. Under schedule(static, 1) one
 * thread may get all the positive terms of a sum that stays near zero, so its part must neither
 * wrap nor saturate. The range is therefore believed of the parts only if all terms have one sign.
 * Otherwise they get the range that analysis proves, and the total saturates where it is read. */
#include "precision/prepare/prepare.h"

static bool parts_may_leave_range(const Storage *storage) {
    bool has_both_signs = storage->terms.lo < 0 && storage->terms.hi > 0;
    vec_each (store, storage->stores)
        if (store->share && (store->factor || has_both_signs))
            return true;
    return false;
}

static bool release(Node *node) {
    bool was_final = node->stated.is_final;
    node->stated.is_final = false;
    return was_final;
}

static bool is_part(const Node *access) {
    bool is = access->is_unordered;
    vec_each (cell, access->cells)
        is |= cell->object->is_reduced;
    return is;
}

bool release_parts(Program *program) {
    bool has_released = false;
    vec_each (node, program->nodes) {
        if (!is_access(node) || !node->is_real || !is_part(node) || !storage_of(node) ||
            !parts_may_leave_range(storage_of(node)))
            continue;
        has_released |= release(node);
        if (node->share)
            has_released |= release(node->share);
        if (node->op == OP_STORE && operand(node, 1)->has_borrowed_range)
            has_released |= release(operand(node, 1));
    }
    return has_released;
}

/* Whether false data could take the variable past what analysis has seen in it. */
static bool rests_on_belief(const Storage *storage) {
    bool rests = false;
    vec_each (store, storage->stores)
        rests |=
            saturates(&store->saturation) || store->is_doubted || operand(store, 1)->is_doubted;
    return rests;
}

/* Analysis has not followed these sums one by one, so they are held to all that the variable may
 * hold. */
void saturate_totals(Program *program) {
    vec_each (storage, program->storages) {
        if (!is_fixed(storage->format) || is_empty(storage->seen) || !rests_on_belief(storage))
            continue;
        Saturation whole = {true, true, storage->seen, ALL_VALUES};
        vec_each (store, storage->stores) {
            if (is_atomic_sum(store))
                store->saturation = whole;
            else if (operand(store, 1)->is_tied)
                operand(store, 1)->saturation = whole;
        }
    }
}
