/* Find the values that must be rounded without bias.
 *
 * Rounding down is free, and costs half a unit on average. State that feeds back may add those
 * halves up without end. Unless its error has been proved to stay small, it and all that feeds it
 * are rounded to nearest, with ties to even.
 *
 * A dot product starts afresh before long, and its terms seldom tie. It is enough that they go to
 * the nearest number, which takes one instruction where ties to even take four. */
#include "precision/formats/formats.h"
#include "precision/program/flow.h"

/* Of a value's range. Most of such a bound is floating point's own rounding. */
#define SMALL_ERROR 0x1p-14

/* Past this many bits, a billion halves add up to less than a float resolves. */
static bool has_bits_to_spare(const Node *node) {
    enum { AMPLE_BITS = 54, GUARD_BITS = 16 };
    int fraction = node->format.fraction;
    return node->format.width > 32 && ldexp(magnitude(node->seen), fraction - AMPLE_BITS) >= 1 &&
           (!node->demand.cause || fraction >= node->demand.wanted + GUARD_BITS);
}

static bool may_drift(const Node *node) {
    return node->cycle && !node->has_room && node->is_real && is_arithmetic(node->op) &&
           is_fixed(node->format) && !(node->seen.error <= SMALL_ERROR * magnitude(node->seen)) &&
           !has_bits_to_spare(node);
}

static bool reads_array(Node *value, const Loop *loop, unsigned depth) {
    value = stripped_of_copies(value);
    const Node *address = value->op == OP_LOAD ? operand(value, 0) : NULL;
    if (address)
        return address->block && address->block->loop == loop && address->op != OP_LOAD &&
               (address->op == OP_PHI ||
                (address->use_count > 1 &&
                 operand(address, address->use_count - 1)->op != OP_CONSTANT));
    bool reads = false;
    for (unsigned i = 0; depth > 0 && is_arithmetic(value->op) && i < value->use_count; i++)
        reads |= reads_array(operand(value, i), loop, depth - 1);
    return reads;
}

static bool starts_afresh(const Cycle *cycle, const Loop *loop) {
    bool is_repeated =
        loop->parent && (loop->parent->parent || loop->header->routine->is_reentrant);
    for (const Node *call = loop->parent ? loop->header->routine->call : NULL; call;
         call = caller_of(call))
        is_repeated |= call->block->loop->parent != NULL;
    vec_each (member, cycle->members)
        if (!member->block || member->block->loop != loop || !(is_sum(member) || is_move(member)))
            return false;
    return is_repeated;
}

/* The product in sum += a[i] * b[i]; or null. */
static Node *term_of_dot_product(const Node *sum) {
    enum { MAX_DEPTH = 4 };
    const Loop *loop = sum->block->loop;
    if (sum->op != OP_ADD && sum->op != OP_SUBTRACT)
        return NULL;
    Node *term = operand(sum, share_cycle(sum, operand(sum, 0)));
    bool is_term = term->op == OP_MULTIPLY && reads_array(operand(term, 0), loop, MAX_DEPTH) &&
                   reads_array(operand(term, 1), loop, MAX_DEPTH);
    return is_term && starts_afresh(sum->cycle, loop) ? term : NULL;
}

bool find_drifting_state(Program *program) {
    bool *feeds_state = NEW_ARRAY(program->arena, bool, program->flow.count);
    bool has_found = false;
    vec_each (node, program->nodes) {
        if (!may_drift(node))
            continue;
        Node *term = term_of_dot_product(node);
        has_found |= term ? !term->is_term : !node->is_unbiased;
        if (term)
            term->is_term = true;
        else
            feeds_state[node->id] = true;
    }
    flood_sources(program, feeds_state);
    vec_each (node, program->nodes)
        node->is_unbiased |= feeds_state[node->id] && !has_bits_to_spare(node);
    return has_found;
}
