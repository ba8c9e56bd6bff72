/* A loop that runs until its variable passes a limit would never end if the variable saturated
 * first:
 *
 *     for (t = 0; t <= duration; t += step)     // both are clamped to 12.5
 *
 * A margin reaches past constant limits. Where a limit may lie further out, the variable stays
 * floating point. This reads the ranges of the analysis on any data. */
#include "precision/formats/formats.h"
#include "precision/program/flow.h"
#include "precision/ranges/value.h"

/* Of reals; or null. */
static Node *exit_comparison(const Block *block) {
    const Node *branch = vec_last(block->nodes);
    bool has_one =
        is_exit_test(block) && branch->use_count > 0 && operand(branch, 0)->op == OP_COMPARE;
    return has_one ? operand(branch, 0) : NULL;
}

static bool has_other_kinds_of_exit(const Loop *loop) {
    vec_each (block, loop->blocks)
        if (block->loop == loop && is_exit_test(block) && !exit_comparison(block))
            return true;
    return false;
}

static Bounds range_of_side(const Use *use) {
    if (is_fixed(use->format))
        return use->seen;
    return is_fixed(use->node->format) || use->node->op == OP_CONSTANT ? range_of(use->node)
                                                                       : ALL_VALUES;
}

static double far_end(Bounds range, bool rises) {
    return rises ? range.hi : -range.lo;
}

static bool saturates_at(const Cycle *cycle, Bounds range, bool rises) {
    vec_each (member, cycle->members) {
        const Saturation *saturation = &member->saturation;
        double gap = far_end(saturation->limits, rises) - far_end(range, rises);
        if (is_fixed(member->format) && (rises ? saturation->above : saturation->below) &&
            fabs(gap) <= magnitude(range) / 64)
            return true;
    }
    return false;
}

static bool has_fixed_member(const Cycle *cycle) {
    vec_each (member, cycle->members)
        if (is_fixed(member->format))
            return true;
    return false;
}

/* Of the variable that the node reads; or null. */
static const Cycle *cycle_behind(Node *node) {
    node = stripped_of_copies(node);
    return node->op == OP_LOAD && storage_of(node) ? storage_of(node)->contents->cycle
                                                   : node->cycle;
}

/* `leaves` has the outcomes of the comparison that end the loop. */
static bool may_stall(const Node *compare, unsigned side, unsigned leaves) {
    const Cycle *cycle = cycle_behind(operand(compare, side));
    bool rises = leaves & (side == 0 ? IF_GREATER : IF_LESS);
    bool falls = leaves & (side == 0 ? IF_LESS : IF_GREATER);
    if (rises == falls || !cycle || cycle == cycle_behind(operand(compare, 1 - side)))
        return false;
    Bounds range = range_of_side(&compare->uses[side]);
    Bounds limit = range_of_side(&compare->uses[1 - side]);
    if (!is_bounded(range))
        return !is_bounded(limit) && has_fixed_member(cycle);
    double lead = far_end(range, rises) - far_end(limit, rises);
    bool is_imported = !is_fixed(stripped_of_copies(operand(compare, side))->format);
    return (lead < 0 || (lead == 0 && !(leaves & IF_EQUAL))) &&
           (is_imported || saturates_at(cycle, range, rises));
}

static bool changes_in(const Cycle *cycle, const Loop *loop) {
    vec_each (member, cycle->members)
        if (is_arithmetic(member->op) && runs_in_loop(member, loop))
            return true;
    return false;
}

static void refuse_variable(Node *compare, unsigned side) {
    static const char why[] = "it could saturate short of its loop's limit, and the loop not end";
    Node *variable = operand(compare, side);
    compare->refusal = why;
    for (Node *copy = variable; copy != stripped_of_copies(variable); copy = operand(copy, 0))
        copy->refusal = why;
    vec_each (member, cycle_behind(variable)->members) {
        if (is_contents(member))
            storage_of(member)->refusal = why;
        else if (has_own_format(member))
            member->refusal = why;
    }
}

bool refuse_stalling_loops(Program *program) {
    bool has_refused = false;
    vec_each (branch, program->nodes) {
        const Block *block = branch->block;
        Node *compare = branch->op == OP_BRANCH ? exit_comparison(block) : NULL;
        if (!compare || has_other_kinds_of_exit(block->loop))
            continue;
        bool stays_if_true = is_in_loop(block->successors.items[0], block->loop);
        unsigned leaves = stays_if_true ? ~outcomes_of(compare) : outcomes_of(compare);
        for (unsigned side = 0; side < 2; side++) {
            const Cycle *cycle = cycle_behind(operand(compare, side));
            if (may_stall(compare, side, leaves) && changes_in(cycle, block->loop)) {
                refuse_variable(compare, side);
                has_refused = true;
            }
        }
    }
    return has_refused;
}
