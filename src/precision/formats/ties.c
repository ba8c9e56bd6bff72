/* Whole numbers that are scaled by constants often land right on an integer or a threshold, and
 * then the last rounding of floating point decides which side they are on:
 *
 *     (int)(10 * 0.7f)  is 7, though the exact product is 6.9999999
 *     366 / 10.0f > 36.6f  is false, though 36.6f is less than 36.6
 *
 * A comparison is put right by moving its constant to the edge of the numbers that round to it. The
 * operand of a cast is left in floating point, unless it is exact or just one quotient. */
#include "precision/formats/grain.h"

enum { MAX_FACTORS = 8, NOT_SCALED = 1000 };

/* How often floating point rounds in the making of a scaled whole number. */
static unsigned count_roundings(const Grain *grains, Node *node, unsigned depth) {
    node = stripped_of_copies(node);
    double grid = grains[node->id].grid;
    if (node->op == OP_CONSTANT || grid >= 1)
        return 0;
    if ((node->op != OP_MULTIPLY && node->op != OP_DIVIDE) || depth == MAX_FACTORS)
        return NOT_SCALED;
    bool is_exact = magnitude(node->seen) <= ldexp(grid, node->bits == 32 ? 24 : 53);
    return count_roundings(grains, operand(node, 0), depth + 1) +
           count_roundings(grains, operand(node, 1), depth + 1) + !is_exact;
}

static void keep_scaling(const Grain *grains, Node *node, const Node *cause) {
    if (node->op == OP_CONSTANT || grains[node->id].grid >= 1)
        return;
    keep_floating(node, cause, FOR_CAST);
    vec_each (source, node->sources)
        keep_scaling(grains, source, cause);
}

/* A quotient or a root is exact only if it has no more bits than a float. */
static bool outgrows_kernel(const Node *node) {
    return node->bits == 64 && (node->op == OP_DIVIDE || node->op == OP_SQRT) &&
           magnitude(node->seen) > 0x1p24;
}

static bool is_exact_in_fixed_point(const Grain *grains, Node *value) {
    const Node *last = stripped_of_copies(value);
    unsigned roundings = count_roundings(grains, value, 0);
    return roundings == 0 || roundings >= NOT_SCALED ||
           (roundings == 1 && (last->is_quotient || last->op == OP_DIVIDE));
}

static void settle_comparison(const Grain *grains, Node *compare, unsigned side) {
    Node *value = operand(compare, side);
    Use *constant = &compare->uses[1 - side];
    unsigned roundings = count_roundings(grains, value, 0);
    double threshold = constant->node->number;
    if (roundings == 0 || roundings >= NOT_SCALED || threshold == 0)
        return;
    unsigned ordered = compare->opcode & LLVMRealORD;
    if (ordered == LLVMRealOEQ || ordered == LLVMRealONE) {
        keep_floating(compare, compare, FOR_CAST);
        keep_scaling(grains, value, compare);
        return;
    }
    bool goes_up = (ordered == LLVMRealOGT || ordered == LLVMRealOLE) == (side == 0);
    double far = goes_up ? INFINITY : -INFINITY;
    double next =
        value->bits == 32 ? nextafterf((float)threshold, (float)far) : nextafter(threshold, far);
    /* Short of half, so that a format with no more bits than a float leaves the constant alone. */
    constant->nudge = isfinite(next) ? 0.499 * (next - threshold) : 0;
}

void keep_ties(Program *program, const Grain *grains) {
    vec_each (node, program->nodes) {
        bool is_cast = node->op == OP_TO_INTEGER || node->op == OP_FLOOR || node->op == OP_CEIL;
        if (is_cast && outgrows_kernel(stripped_of_copies(operand(node, 0))))
            keep_floating(stripped_of_copies(operand(node, 0)), node, FOR_CAST);
        if (is_cast && !is_exact_in_fixed_point(grains, operand(node, 0))) {
            keep_floating(node, node, FOR_CAST);
            keep_scaling(grains, operand(node, 0), node);
        }
        for (unsigned side = 0; node->op == OP_COMPARE && side < 2; side++)
            if (operand(node, 1 - side)->op == OP_CONSTANT && !is_continuous(node))
                settle_comparison(grains, node, side);
    }
}
